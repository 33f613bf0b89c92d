# Podium with PostgreSQL. It takes its secrets from the environment, or from a .env file beside this one.
services:
  podium:
    build: .
    restart: unless-stopped
    stop_grace_period: 90s
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:-}
      HF_TOKEN: ${HF_TOKEN:-}
      GITHUB_TOKEN: ${GITHUB_TOKEN:-}
      PODIUM_DATABASE_URL: postgresql://podium@postgres/podium
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ${EVENT_FOLDER:-./event}:/event

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: podium
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "podium"]
      interval: 2s
      retries: 30
    volumes:
      - store:/var/lib/postgresql/data

volumes:
  store:
