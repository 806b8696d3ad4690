# See docs/hosting.md. Put POSTGRES_PASSWORD and ABBACUS_URL in a file named .env beside this one.
name: abbacus

x-abbacus: &abbacus
  build: .
  init: true
  restart: unless-stopped
  volumes:
    - data:/data
  environment:
    DATABASE_URL: postgres://abbacus@postgres/abbacus
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    REDIS_URL: redis://redis
    ABBACUS_URL: ${ABBACUS_URL:?give the address under which people reach the site}
    # The port below is open to this machine alone, so every request comes through its proxy.
    ABBACUS_PROXY: "*"
    ABBACUS_TIME_ZONE: ${ABBACUS_TIME_ZONE:-UTC}
    ABBACUS_PRELOAD: ${ABBACUS_PRELOAD:-1}
    ABBACUS_OIDC_ISSUER: ${ABBACUS_OIDC_ISSUER:-}
    ABBACUS_OIDC_CLIENT_ID: ${ABBACUS_OIDC_CLIENT_ID:-}
    ABBACUS_OIDC_CLIENT_SECRET: ${ABBACUS_OIDC_CLIENT_SECRET:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-often: &often
  interval: 20s
  timeout: 15s
  retries: 5
  start_period: 60s

services:
  web:
    <<: *abbacus
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-browser, --no-workers]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *abbacus
    command: [worker, --queue, default]
    deploy:
      replicas: 2
    healthcheck:
      <<: *often
      test: [CMD, abbacus, alive, default]

  trainer:
    <<: *abbacus
    command: [worker, --queue, training]
    healthcheck:
      <<: *often
      test: [CMD, abbacus, alive, training]

  sweep:
    <<: *abbacus
    command: [sweep]
    healthcheck:
      <<: *often
      test: [CMD, abbacus, alive, sweep]

  postgres:
    image: postgres:15
    restart: unless-stopped
    # Parallel queries fail in the 64 MB of shared memory that a container has by default.
    shm_size: 256mb
    environment:
      POSTGRES_USER: abbacus
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, abbacus]

  # No volume: the database knows every job, and the sweep sends again what Redis forgets.
  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    command: [redis-server, --save, ""]
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

volumes:
  data:
  database:
