# docker compose up -d                       one process, on SQLite
# docker compose --profile postgres up -d    two shard processes, on PostgreSQL
name: deathcup

x-bot: &bot
  build: .
  env_file: .env
  environment:
    DEATHCUP_DATA_DIR: /data
  volumes:
    - data:/data
  init: true
  restart: unless-stopped
  # The bot takes up to 20 seconds to finish what is under way.
  stop_grace_period: 30s

x-shard: &shard
  <<: *bot
  profiles: [postgres]
  depends_on:
    postgres:
      condition: service_healthy

x-shard-environment: &shard-environment
  DEATHCUP_DATA_DIR: /data
  DATABASE_URL: postgresql://deathcup@postgres/deathcup
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  SHARD_COUNT: "2"

services:
  bot:
    <<: *bot
    # The empty profile is active only when no other is, so this never runs beside the shards.
    profiles: ["", sqlite]

  shard-0:
    <<: *shard
    environment:
      <<: *shard-environment
      SHARD_IDS: "0"

  shard-1:
    <<: *shard
    environment:
      <<: *shard-environment
      SHARD_IDS: "1"

  postgres:
    image: postgres:15
    profiles: [postgres]
    environment:
      POSTGRES_USER: deathcup
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets itself up, it answers on its socket and then restarts.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=deathcup]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  # The seal key, which the shards share, and the SQLite database.
  data:
  postgres:
