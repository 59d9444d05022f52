# Tutti on this computer's port 4440. See docs/installing.md.
name: tutti
services:
  tutti:
    build:
      context: .
      dockerfile: Containerfile
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ports:
      - "4440:4440"
      - "4440:4440/udp"
    volumes:
      - state:/var/lib/tutti
      - ${TUTTI_SONGS:-./songs}:/srv/tutti/songs:ro
volumes:
  state:
