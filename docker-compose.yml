# docs/deployment.md explains the settings, which go in a file called .env beside this one.
name: bsee

x-bsee: &bsee
  build:
    context: .
    args: [PIP_EXTRA_INDEX_URL]
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://bsee:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/bsee
    CELERY_BROKER_URL: redis://valkey
    BSEE_SECRET_KEY: ${BSEE_SECRET_KEY:?choose one of 50 or more characters}
    BSEE_PUBLIC_URL: ${BSEE_PUBLIC_URL:-http://127.0.0.1:8000}
  depends_on:
    postgres: { condition: service_healthy }
    valkey: { condition: service_healthy }

x-worker: &worker
  <<: *bsee
  healthcheck:
    test: [CMD, bsee, worker, --check]
    interval: 30s
    start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 1g
    command: [postgres, --max_connections=200, --jit=off, --shared_buffers=512MB, --work_mem=64MB, --max_wal_size=2GB]
    environment:
      POSTGRES_USER: bsee
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one of letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=bsee]
      interval: 5s
      start_period: 60s

  # It keeps nothing: the jobs are in the database, and a lost message is sent again.
  valkey:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, ""]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s

  web:
    <<: *bsee
    command: [serve, --host, 0.0.0.0, --port, "8000", --web-only]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["files:/files", "web:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      interval: 15s
      start_period: 120s

  worker:
    <<: *worker
    command: [worker, --queues, "${BSEE_CPU_QUEUES:-all}"]
    volumes: ["files:/files", "worker:/data"]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: [worker, --queues, gpu]
    volumes: ["files:/files", "gpu-worker:/data"]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  postgres:
  files:
  web:
  worker:
  gpu-worker:
