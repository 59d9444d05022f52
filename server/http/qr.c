#include "server/http/qr.h"

#include <limits.h>
#include <qrencode.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/address.h"
#include "os/memory.h"
#include "os/text.h"
#include "server/http/public_url.h"
#include "json/fields.h"
#include "json/json_text.h"

enum { MAX_TEXT_BYTES = 512, QUIET_MODULES = 4, MAX_WIDTH = 177, ECI_UTF_8 = 26 };

/* A reader has to guess at any text beyond ASCII unless its encoding is declared. Some old ones reject that, so
 * ASCII goes without. */
static QRcode *encode(const char *text) {
    QRinput *input = memory_checked(QRinput_new2(0, QR_ECLEVEL_M));
    if (text_columns(text) != (int)strlen(text)) QRinput_appendECIheader(input, ECI_UTF_8);
    QRinput_append(input, QR_MODE_8, (int)strlen(text), (const unsigned char *)text);
    QRcode *code = memory_checked(QRcode_encodeInput(input));
    QRinput_free(input);
    return code;
}

static bool is_dark(const QRcode *code, int x, int y) {
    return x >= 0 && y >= 0 && x < code->width && y < code->width && code->data[y * code->width + x] & 1;
}

/* For a phone that cannot use the server's number. Avahi announces the first part of the host name. */
static json_t *find_local_name(void) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    return json_sprintf("%.*s.local", (int)strcspn(host, "."), host);
}

static json_t *describe(const char *text) {
    QRcode *code = encode(text);
    json_t *rows = json_array();
    for (int y = 0; y < code->width; y++) {
        char row[MAX_WIDTH];
        for (int x = 0; x < code->width; x++) row[x] = is_dark(code, x, y) ? '1' : '0';
        json_array_append_new(rows, json_stringn(row, code->width));
    }
    QRcode_free(code);
    return json_pack("{ss so so?}", "text", text, "rows", rows, "local_name", find_local_name());
}

void qr_send(http_request *request, const char *session_name) {
    failure why;
    const bool posted = strcmp(request->method, "POST") == 0;
    json_t *body = posted ? json_text_parse(request->body.content.bytes, request->body.content.size, &why) : NULL;
    char *address_text = address_check_session(session_name, &why) ? public_url_of_session(session_name) : NULL;
    const char *text = posted ? fields_text(body, "text") : address_text;
    if (!text)
        http_send_error(request, "not_found", "%s", why.text);
    else if (!*text || strlen(text) > MAX_TEXT_BYTES)
        http_send_error(request, NULL, "the body must be {\"text\": ...} with 1 to %d bytes of text", MAX_TEXT_BYTES);
    else
        http_send_json(request, HTTP_OK, describe(text));
    free(address_text);
    json_decref(body);
}

void qr_print(FILE *out, const char *text, bool coloured) {
    static const char *const LIGHT_HALVES[] = {"█", "▄", "▀", " "}; /* by the dark ones: top 1, bottom 2 */
    QRcode *code = encode(text);
    for (int y = -QUIET_MODULES; y < code->width + QUIET_MODULES; y += 2) {
        fputs(coloured ? "  \033[97;40m" : "  ", out);
        for (int x = -QUIET_MODULES; x < code->width + QUIET_MODULES; x++)
            fputs(LIGHT_HALVES[is_dark(code, x, y) + 2 * is_dark(code, x, y + 1)], out);
        fputs(coloured ? "\033[0m\n" : "\n", out);
    }
    QRcode_free(code);
}
