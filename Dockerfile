FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/deathcup \
    && /opt/deathcup/bin/pip install --no-cache-dir -c constraints.txt '.[postgres]'

FROM python:3.11-slim
# A new volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --user-group --no-create-home deathcup \
    && install -d -o deathcup -g deathcup -m 0700 /data
COPY --from=build /opt/deathcup /opt/deathcup
ENV PATH=/opt/deathcup/bin:$PATH DEATHCUP_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["deathcup", "health"]
CMD ["deathcup"]
