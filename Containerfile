# tutti-server with ffmpeg. compose.yaml runs it, and docs/installing.md says how.
ARG BASE=docker.io/library/debian:bookworm-slim

FROM $BASE AS build
WORKDIR /tutti
COPY tools/packages tools/
RUN tools/packages build
COPY . .
RUN tools/package

FROM $BASE
RUN --mount=from=build,source=/tutti/build-packages,target=/packages \
    apt-get update -qq && \
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        /packages/tutti-server_*.deb /packages/tutti-tools_*.deb ffmpeg && \
    rm -rf /var/lib/apt/lists/* && \
    install -d -o tutti-server -g tutti-server -m 700 /var/lib/tutti && \
    install -d /srv/tutti/songs
USER tutti-server
# `container` makes the console ask for the computer's address.
ENV container=oci XDG_STATE_HOME=/var/lib XDG_CACHE_HOME=/var/lib/tutti/cache
VOLUME /var/lib/tutti
EXPOSE 4440/tcp 4440/udp
# /health also fails while an exhibit lacks a speaker, which is no fault of the server. A first start encodes the library.
HEALTHCHECK --start-period=1h CMD ["tutti", "ctl", "sessions"]
ENTRYPOINT ["tutti-server", "--library", "/srv/tutti/songs"]
