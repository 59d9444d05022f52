/* What a server advertises by DNS-SD, and speakers look for. See docs/protocol.md. */
#pragma once

#define DISCOVERY_TYPE "_tutti._tcp"
#define DISCOVERY_ID "id="
#define DISCOVERY_SECURE "scheme=https"
