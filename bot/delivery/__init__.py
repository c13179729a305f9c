"""Delivery makes each Discord channel show its table, once an action has been committed.

An outcome passes through these in order:

- `publisher.Publisher` hands it to its `channel.Channel`, and sets the table's timer.
- `layout.Layout` decides which messages it calls for, and records them on the `board.Board`.
- `reply.Reply` answers the interaction with as many of those messages as it can carry.
- `sync.ChannelSync` sends the rest in the background, and retries until the channel matches.

A message goes *by token* if it uses an interaction's token, and *by channel* if it uses the bot's
own. docs/delivery.md says what a channel is promised.
"""
