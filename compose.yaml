# Formbook on the internet, with HTTPS. Its one setting is FORMBOOK_DOMAIN, in the file .env.
services:
  formbook:
    build:
      context: .
      dockerfile: Containerfile
    command: formbook serve --host 0.0.0.0 --url https://${FORMBOOK_DOMAIN:?put it in .env}
    env_file: .env
    environment:
      # No port of this service is published, so only Caddy calls it, from one of these networks.
      FORMBOOK_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - data:/data
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      FORMBOOK_DOMAIN: ${FORMBOOK_DOMAIN}
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro,z
      - certificates:/data
    restart: unless-stopped

volumes:
  data:
    # Otherwise its name would follow this folder's, and a renamed checkout would start empty.
    name: formbook_data
  certificates:
