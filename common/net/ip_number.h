/* An IPv4 or IPv6 address as one kind of number. */
#pragma once

#include <arpa/inet.h>
#include <stdbool.h>

/* False unless `text` is an IPv6 address, or an IPv4 one, which is mapped. */
static inline bool ip_number_parse(const char *text, struct in6_addr *parsed) {
    *parsed = (struct in6_addr){.s6_addr = {[10] = 0xff, 0xff}};
    return inet_pton(AF_INET, text, parsed->s6_addr + 12) == 1 || inet_pton(AF_INET6, text, parsed) == 1;
}
