# Two replicas on PostgreSQL, behind one address. See docs/service.md.
services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wordjudge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wordjudge]
      interval: 5s
      retries: 20

  judge:
    build: .
    restart: unless-stopped
    deploy:
      replicas: 2
    environment:
      WORDJUDGE_DATABASE_URL: postgresql://wordjudge@database/wordjudge
      PGPASSWORD: ${POSTGRES_PASSWORD}
      WORDJUDGE_API_KEYS: ${WORDJUDGE_API_KEYS:?Set WORDJUDGE_API_KEYS, as in school:KEY}
      WORDJUDGE_PUBLIC_URL: ${WORDJUDGE_PUBLIC_URL:-}
      # Only the proxy reaches the replicas.
      FORWARDED_ALLOW_IPS: "*"
    volumes:
      - models:/data
    depends_on:
      database:
        condition: service_healthy

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports:
      - 8000:8000
    configs:
      - source: proxy
        target: /etc/caddy/Caddyfile
    depends_on:
      - judge

configs:
  proxy:
    content: |
      :8000 {
        reverse_proxy {
          dynamic a judge 8000 {
            refresh 5s
          }
          lb_try_duration 10s
        }
      }

volumes:
  database:
  models:
