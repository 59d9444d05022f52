#include "server/library/song_import.h"

#include <string.h>

#include "server/library/song_record.h"
#include "server/library/song_store.h"
#include "server/library/sources.h"

song_import song_import_begin(library_source source, json_t *earlier_edits) {
    song_import self = {.source = source, .options = sources_options(&source)};
    self.options.keeps_old_layout = !json_object_get(source.record, "layout_is_settled");
    self.options.old_layers = song_store_old_layers(&source.key);
    self.options.earlier_edits = json_deep_copy(earlier_edits ? earlier_edits : self.options.edits);
    self.options.known_tracks = json_object_get(source.record, "tracks");
    self.options.member = json_string_value(json_object_get(source.record, "member"));
    self.options.songs = json_array();
    return self;
}

/* The host knows an upload by its name, not by where the server keeps it. */
static void hide_paths(song_import *self) {
    const char *path = self->source.path, *text = self->why.text, *found = strstr(text, path);
    if (found && self->options.label)
        failure_set_as(&self->why, self->why.code, "%.*s%s%s", (int)(found - text), text, self->options.label,
                       found + strlen(path));
    song_store_hide_paths(&self->why);
}

bool song_import_run(song_import *self) {
    bool ok = import_song_with(self->source.path, &self->options, &self->imported, &self->why);
    if (!ok && failure_is(&self->why, IMPORT_IS_PACKED)) {
        self->options.edits = NULL;
        ok = import_song_with(self->source.path, &self->options, &self->imported, &self->why);
        if (ok)
            json_array_append_new(self->imported.guesses,
                                  json_string("the edits are ignored, since the song is packed now"));
    }
    if (ok)
        song_record_take_import(self->source.record, &self->imported);
    else
        hide_paths(self);
    return ok;
}

bool song_import_store(song_import *self) {
    const bool ok = song_store_write(&self->source.key, self->source.record, &self->why);
    if (!ok) hide_paths(self);
    return ok;
}

void song_import_end(song_import *self, bool lists) {
    json_decref(self->options.spared);
    json_decref(self->options.earlier_edits);
    json_decref(self->options.songs);
    if (lists) {
        library_put(self->source, self->imported);
    } else {
        import_free(&self->imported);
        library_free_source(&self->source);
    }
}
