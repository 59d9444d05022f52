#include "server/http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

#include "os/memory.h"

static const char *cause(const char *otherwise) {
    const unsigned long error = ERR_get_error();
    return ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : otherwise;
}

bool tls_check_files(const char *certificate, const char *key, failure *why) {
    SSL_CTX *context = memory_checked(SSL_CTX_new(TLS_server_method()));
    SSL_CTX_set_default_passwd_cb_userdata(context, ""); /* or it would prompt for one */
    bool ok = true;
    if (SSL_CTX_use_certificate_chain_file(context, certificate) != 1)
        ok = FAIL(why, "--tls-cert %s: %s", certificate, cause("not a usable certificate in PEM format"));
    else if (SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) != 1 ||
             SSL_CTX_check_private_key(context) != 1)
        ok = FAIL(why, "--tls-key %s: %s", key, cause("not that certificate's key, in PEM format with no pass phrase"));
    SSL_CTX_free(context);
    return ok;
}
