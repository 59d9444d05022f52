# Added to compose.yaml, this puts Tutti behind Caddy at https://TUTTI_DOMAIN/. See docs/installing.md.
services:
  tutti:
    command: ["--public-url", "https://${TUTTI_DOMAIN:?set TUTTI_DOMAIN to the server's name}/", "--proxy", "172.29.44.2"]
    # Boards send their clock probes to the URL's port.
    ports: !override
      - "443:4440/udp"
  caddy:
    image: docker.io/library/caddy:2
    command: ["caddy", "reverse-proxy", "--from", "${TUTTI_DOMAIN}", "--to", "tutti:4440"]
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    networks:
      default:
        ipv4_address: 172.29.44.2
    volumes:
      - certificates:/data
networks:
  default:
    ipam:
      config:
        - subnet: 172.29.44.0/24
          ip_range: 172.29.44.128/25
volumes:
  certificates:
