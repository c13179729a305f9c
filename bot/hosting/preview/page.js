// Served at the end of SimCord's app.js, whose `ui`, `state`, `selections` and `installSnapshot`
// it uses.
{
  const list = ui.timeline;
  // Whether the newest message is kept in view. Scrolling up ends that, until the next action.
  let following = true;
  let lastTop = 0;

  const follow = () => {
    if (following) list.scrollTop = list.scrollHeight;
  };

  const install = installSnapshot;
  installSnapshot = (snapshot, force) => {
    if (snapshot?.publishedRevision > state.publishedRevision) {
      const reason = snapshot.publication.reason;
      if (reason === "action" || snapshot.viewerId !== state.viewerId) following = true;
      else if (reason === "navigation") following = !snapshot.history.hasAfter && !snapshot.targetId;
      if (reason === "action") force = forgetPicks(snapshot) || force;
    }
    return install(snapshot, force);
  };

  // SimCord keeps a menu's pick when its message is edited, and won't send the same pick twice.
  function forgetPicks(snapshot) {
    const inUse = state.dropdown || (state.modalHandle && snapshot.modal);
    if (inUse || !Object.values(selections.report()).some((picks) => picks.length)) return false;
    selections.reset();
    return true;
  }

  // Opening a menu draws every picture again, which moves the messages. This runs before SimCord's
  // own listener, which would close a menu that has been pushed off the screen.
  window.addEventListener("scroll", (event) => {
    if (event.target !== list) return;
    if (!state.ready) follow();
    else if (list.scrollHeight - list.scrollTop - list.clientHeight <= 1) following = ui.historyNewer.hidden;
    else if (list.scrollTop < lastTop) following = false;
    lastTop = list.scrollTop;
  }, true);

  const resized = new ResizeObserver(follow);
  resized.observe(list);
  resized.observe(ui.messageList);
  new MutationObserver(() => {
    follow();
    // SimCord holds 50 messages at a time, and these may be earlier ones.
    if (following && state.ready && !state.pendingAction && !ui.historyNewer.hidden) ui.newMessages.click();
  }).observe(ui.app, { attributeFilter: ["aria-busy"] });

  // It scrolls away with the earliest message, and so takes no room from the newest.
  list.prepend(ui.historyOlder);
}
