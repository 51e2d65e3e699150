# Deskbell for production, behind your own TLS proxy. Settings go in .env: see docs/operators/deployment.md.
name: deskbell

x-settings: &settings
  DESKBELL_DATABASE_URL: postgresql://deskbell_app:${APP_PASSWORD:?set it in .env}@postgres/deskbell
  DESKBELL_PUBLIC_URL: ${DESKBELL_PUBLIC_URL:?set it in .env}
  DESKBELL_SECRET: ${DESKBELL_SECRET:?set it in .env}
  # The port is published on loopback alone, so whatever arrives is on the host or on a container network.
  DESKBELL_TRUSTED_PROXIES: ${DESKBELL_TRUSTED_PROXIES:-127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7}

x-image: &image
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-deskbell: &deskbell
  <<: *image
  env_file: .env
  environment:
    <<: *settings
    OWNER_PASSWORD: "" # It is in .env, and only `migrate` may have it.
  depends_on:
    migrate:
      condition: service_completed_successfully
  restart: unless-stopped
  stop_grace_period: 45s

services:
  app:
    <<: *deskbell
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 1m

  worker:
    <<: *deskbell
    command: [worker]

  # Also runs `backup` and `restore`, which need the owner too.
  migrate:
    <<: *image
    command: [migrate]
    environment:
      <<: *settings
      DESKBELL_OWNER_DATABASE_URL: postgresql://deskbell_owner:${OWNER_PASSWORD:?set it in .env}@postgres/deskbell
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg18
    # An error's details quote the row, and rows hold people's data.
    command: [postgres, -c, log_error_verbosity=terse, -c, max_connections=200]
    environment:
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?set it in .env}
      APP_PASSWORD: ${APP_PASSWORD:?set it in .env}
    configs:
      - source: roles
        target: /docker-entrypoint-initdb.d/roles.sql
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the temporary server of the first start listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=deskbell_owner, --dbname=deskbell]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    shm_size: 256m

configs:
  # Run once, on an empty volume. The superuser is left with the container's own socket alone.
  roles:
    content: |
      \getenv owner_password POSTGRES_PASSWORD
      \getenv app_password APP_PASSWORD
      CREATE ROLE deskbell_owner LOGIN BYPASSRLS PASSWORD :'owner_password';
      CREATE ROLE deskbell_app LOGIN PASSWORD :'app_password';
      ALTER ROLE postgres PASSWORD NULL;
      CREATE DATABASE deskbell OWNER deskbell_owner;
      \connect deskbell
      CREATE EXTENSION vector;

volumes:
  database:
