openapi: 3.1.0
info:
  title: Tutti control API
  version: 0.2.0
  description: >
    Everything that the host console and `tutti ctl` do. Unless an operation says otherwise, a body is one JSON object
    of at most 4096 bytes, with a Content-Length. An unknown key is refused, and a refused request changes nothing.
  license: {name: MIT, identifier: MIT}
servers:
  - url: http://localhost:4440
security:
  - hostKey: []

paths:
  /api/server:
    get:
      operationId: getServer
      summary: The server's version and addresses
      responses:
        "200":
          description: The server.
          content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeServer
      summary: Set the address that phones are given, as --public-url does, until the server stops
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [url]
              properties:
                url: {type: string, pattern: "^https?://"}
            example: {url: "http://192.168.1.20:4440/"}
      responses:
        "200":
          description: The server.
          content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs:
    get:
      operationId: listSongs
      summary: The library, after a room's own songs if the key is a room's
      responses:
        "200":
          description: Every song.
          content:
            application/json:
              schema:
                type: object
                required: [songs]
                properties:
                  songs: {type: array, items: {$ref: "#/components/schemas/Song"}}
                  quota:
                    type: object
                    description: Only for a room's key. With 0 bytes the room cannot upload.
                    properties: {bytes: {type: integer}, used_bytes: {type: integer}}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs/{song}:
    parameters: [{$ref: "#/components/parameters/song"}]
    get:
      operationId: getSong
      summary: What the importer made of a song
      responses:
        "200":
          description: The song.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SongReport"
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: removeSong
      summary: Remove an uploaded song
      description: >
        A session that is playing it plays on. A room's key removes only that room's own songs, and not the one that it
        is playing.
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "409": {$ref: "#/components/responses/LibraryBusy"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs/{song}/edits:
    parameters: [{$ref: "#/components/parameters/song"}]
    post:
      operationId: editSong
      summary: Import a song again with other edits
      description: >
        The edits take the place of any earlier ones, are kept in the state folder, and lie over the song's own
        song.json. The result has a new id. Sessions play on with the old one until it is chosen. The body may be up
        to 64 kB.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [edits]
              properties:
                edits: {type: object, description: Keys of song.json.}
            example: {edits: {title: Night Drive}}
      responses:
        "200": {$ref: "#/components/responses/Import"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "409": {$ref: "#/components/responses/LibraryBusy"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs/{song}/undo:
    parameters: [{$ref: "#/components/parameters/song"}]
    post:
      operationId: undoSong
      summary: Take back the song's last edit or new version
      description: The last ten changes are kept.
      responses:
        "200": {$ref: "#/components/responses/Import"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "409": {$ref: "#/components/responses/LibraryBusy"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs/{song}/accept:
    parameters: [{$ref: "#/components/parameters/song"}]
    post:
      operationId: acceptSong
      summary: Accept a new version, and remove the uploads before it
      responses:
        "200": {$ref: "#/components/responses/Import"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "409": {$ref: "#/components/responses/LibraryBusy"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs/{song}/waveforms/{layer}:
    parameters: [{$ref: "#/components/parameters/song"}, {$ref: "#/components/parameters/layer"}]
    get:
      operationId: getWaveform
      summary: A layer's peaks
      responses:
        "200":
          description: For each arrangement, the peaks of equal stretches of a pass.
          content:
            application/json:
              schema:
                type: object
                required: [peaks]
                properties:
                  peaks: {type: array, items: {type: array, items: {type: number, minimum: 0, maximum: 1}}}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/songs/{song}/audition:
    parameters: [{$ref: "#/components/parameters/song"}]
    post:
      operationId: audition
      summary: What one seat would play
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [speakers, seat]
              properties:
                speakers: {type: integer, minimum: 1, maximum: 20000}
                seat: {type: integer, minimum: 1, description: Up to `speakers`.}
                mode: {enum: [build-up, spread]}
                arrangement: {type: string, description: The first if left out.}
                layers:
                  type: array
                  description: Layers to deal out in place of the song's, each a list of its own by number from 1.
                  items: {type: array, minItems: 1, items: {type: integer}}
                from_seconds: {type: number, minimum: 0, maximum: 14400}
            example: {speakers: 3, seat: 2}
      responses:
        "200":
          description: Two passes of the arrangement, or 20 s if that is less.
          headers:
            Tutti-Layers: {schema: {type: string}, description: "The seat's layers as bits, in hexadecimal."}
          content: {audio/wav: {schema: {type: string, contentMediaType: audio/wav}}}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/uploads:
    post:
      operationId: beginUpload
      summary: Begin an upload, and end any that is unfinished
      description: >
        With `replaces`, it becomes the files of that uploaded song, whose edits stay. With a room's key, this and the
        other calls on uploads and imports are about that room's own songs, and `replaces` is refused.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, bytes]
              properties:
                name: {type: string, maxLength: 255, description: Of the folder or the file.}
                bytes: {type: number, minimum: 0, maximum: 256000000000, description: Of all its files.}
                replaces: {$ref: "#/components/schemas/SongId"}
            example: {name: Night Drive, bytes: 1000}
      responses:
        "200":
          description: The upload.
          content:
            application/json:
              schema:
                type: object
                required: [id]
                properties: {id: {$ref: "#/components/schemas/SongId"}}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "413": {$ref: "#/components/responses/OverQuota"}
        "429": {$ref: "#/components/responses/TooMany"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /api/uploads/{upload}:
    parameters: [{$ref: "#/components/parameters/upload"}]
    delete:
      operationId: cancelUpload
      summary: Give up an upload
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/uploads/{upload}/files:
    parameters: [{$ref: "#/components/parameters/upload"}]
    post:
      operationId: addUploadFile
      summary: Start an upload's next file
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [path]
              properties:
                path: {type: string, maxLength: 1024, description: Within the upload.}
            example: {path: verse/drums.wav}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "413": {$ref: "#/components/responses/OverQuota"}
        "429": {$ref: "#/components/responses/TooMany"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /api/uploads/{upload}/bytes:
    parameters: [{$ref: "#/components/parameters/upload"}]
    post:
      operationId: addUploadBytes
      summary: Add up to 8 MB to that file
      requestBody:
        content: {application/octet-stream: {}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "409": {$ref: "#/components/responses/LibraryBusy"}
        "429": {$ref: "#/components/responses/TooMany"}
        "507": {$ref: "#/components/responses/DiskFull"}

  /api/uploads/{upload}/import:
    parameters: [{$ref: "#/components/parameters/upload"}]
    post:
      operationId: importUpload
      summary: Import a whole upload into the library, or into the room whose key this is
      responses:
        "200": {$ref: "#/components/responses/Import"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NoSuchSong"}
        "409": {$ref: "#/components/responses/LibraryBusy"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/import:
    get:
      operationId: getImport
      summary: The running import, or how the last one ended
      responses:
        "200": {$ref: "#/components/responses/Import"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: cancelImport
      summary: Stop the running import
      responses:
        "200": {$ref: "#/components/responses/Import"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions:
    get:
      operationId: listSessions
      summary: Every session, without its speakers
      responses:
        "200":
          description: The sessions.
          content:
            application/json:
              schema:
                type: object
                required: [sessions]
                properties:
                  sessions: {type: array, items: {$ref: "#/components/schemas/Session"}}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}
    post:
      operationId: createSession
      summary: Create a session, or keep one that a guest made from ending when it empties
      description: A server holds up to 64.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name]
              properties:
                name: {$ref: "#/components/schemas/SessionName"}
            example: {name: garden}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getSession
      summary: A session with its speakers
      responses:
        "200":
          description: The session.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Session"}]
                required: [speakers]
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeSession
      summary: Set the seat mode, the master volume, mute-all or the lock
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                mode: {$ref: "#/components/schemas/SeatMode"}
                volume: {$ref: "#/components/schemas/Level"}
                muted: {type: boolean}
                locked: {type: boolean, description: Only those who have a seat at the time may come back.}
            example: {mode: spread, volume: 80, muted: false, locked: true}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: endSession
      summary: End a session
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/play:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: play
      summary: Play from the top of the arrangement that was last heard
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/stop:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: stop
      summary: Stop, and stay stopped when speakers join
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/switch:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: switchArrangement
      summary: Switch arrangement, in place of any pending switch
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [arrangement]
              properties:
                arrangement: {type: string}
                "on": {enum: [bar, beat, phrase], default: bar}
            example: {arrangement: chorus, "on": phrase}
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/hold:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: holdArrangement
      summary: Repeat the arrangement in place of going on in the song's order, or go on
      description: It applies to a pending switch if there is one. The next switch or stop ends it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [hold]
              properties:
                hold: {type: boolean}
            example: {hold: true}
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: Nothing is playing.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/pause:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: pause
      summary: Stop, so that play goes on from the same place
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/seek:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: seek
      summary: Go to a time from the song's top
      description: A session that is not playing is left paused there. A time past the end is refused.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [seconds]
              properties:
                seconds: {type: number, minimum: 0, maximum: 14400}
            example: {seconds: 5}
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/next:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: next
      summary: Go to the next song of the queue or the playlist
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The queue is empty.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/queue:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getQueue
      summary: List the queue
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    post:
      operationId: addToQueue
      summary: Add songs of the library to the queue
      description: It is refused with `queue_full` or `has_playlist` if there is no room, or if the config gives a playlist.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [song]
              properties:
                song: {type: [string, array], items: {type: string}, description: "A title or an id, or a list of up to 256."}
                to: {type: integer, minimum: 1, description: "Its number in the list, or the end if that is higher."}
            example: {song: Beep}
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeQueue
      summary: Set how one song follows another
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [cross_fade_s]
              properties:
                cross_fade_s: {type: number, minimum: 0, maximum: 12, description: 0 leaves no gap.}
            example: {cross_fade_s: 3}
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: clearQueue
      summary: Empty the queue, so that the song that is playing repeats
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/queue/move:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: moveInQueue
      summary: Move a song in the queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [to]
              properties:
                id: {type: integer, minimum: 1, description: The item's id in the queue. Give this or `item`.}
                item: {type: string, description: "Its number in the list, or its title."}
                to: {type: integer, minimum: 1, description: "Its number in the list, or the end if that is higher."}
            example: {id: 1, to: 2}
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/queue/remove:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: removeFromQueue
      summary: Take a song out of the queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id: {type: integer, minimum: 1, description: The item's id in the queue. Give this or `item`.}
                item: {type: string, description: "Its number in the list, or its title."}
            example: {item: "1"}
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/queue/shuffle:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: shuffleQueue
      summary: Put the queue in a random order, with the song that is playing first
      responses:
        "200": {$ref: "#/components/responses/Queue"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/song:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: chooseSong
      summary: Change to the top of a song, on a bar line
      description: Another song resets the layers' faders.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [song]
              properties:
                song: {type: string, description: "Its id, or its title in any letter case."}
                "on":
                  enum: [bar, ready]
                  description: >
                    `ready` waits until the speakers have fetched it, and is the default in a session of the
                    config that is playing.
            example: {song: Pocket Mirrorball}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/mix:
    parameters:
      - $ref: "#/components/parameters/session"
    patch:
      operationId: changeLayer
      summary: Set a layer's level, mute or solo
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [layer]
              properties:
                layer: {type: [string, integer], description: "Its name, or its number from 1."}
                level: {$ref: "#/components/schemas/Level"}
                muted: {type: boolean}
                solo: {type: boolean}
            example: {layer: lead, level: 60, muted: false, solo: true}
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/events:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: followEvents
      summary: Follow a session
      description: >
        Server-sent events, the first of which is `session`. A comment is sent after 5 s of quiet. The stream ends
        with the session, or when its reader is 1 MB behind. A server holds up to 32.
      responses:
        "200":
          description: The schema is that of each event's data.
          content: {text/event-stream: {schema: {$ref: "#/components/schemas/Event"}}}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/speakers/{speaker}:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/speaker"
    patch:
      operationId: changeSpeaker
      summary: Rename, move, trim or mute a speaker, or set its volume
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {$ref: "#/components/schemas/SpeakerName"}
                seat: {type: integer, minimum: 1, description: A seat that is taken; the two change places.}
                volume: {$ref: "#/components/schemas/Level"}
                muted: {type: boolean}
                side: {type: string, enum: [both, left, right], description: The channel that it plays of a song with one layer.}
                trim_ms: {$ref: "#/components/schemas/Trim"}
            example: {name: Kitchen, seat: 1, volume: 50, muted: true, trim_ms: -180}
      responses:
        "200": {$ref: "#/components/responses/Speaker"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: removeSpeaker
      summary: Send a speaker away; it cannot come back while the session is locked
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/rooms:
    post:
      operationId: startRoom
      summary: Start a room
      description: It needs no key, and a server with `--rooms open`. rooms.md says what the room's key is good for.
      security: []
      responses:
        "200":
          description: The room's code, which is its session's name, and its key.
          content:
            application/json:
              schema:
                type: object
                required: [session, key]
                properties:
                  session: {type: string, pattern: "^[0-9]{9}$"}
                  key: {type: string}
        "403":
          description: Rooms are off.
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "429": {$ref: "#/components/responses/TooMany"}
    get:
      operationId: listRooms
      summary: Every room
      responses:
        "200":
          description: The rooms, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [rooms]
                properties:
                  rooms:
                    type: array
                    items:
                      type: object
                      required: [session, speaker_count]
                      properties:
                        session: {$ref: "#/components/schemas/SessionName"}
                        speaker_count: {type: integer, minimum: 0}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/rooms/{session}:
    parameters: [{$ref: "#/components/parameters/session"}]
    delete:
      operationId: endRoom
      summary: End a room, and send its speakers away
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/speakers/{speaker}/host:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/speaker"
    post:
      operationId: passRoomOn
      summary: Make a phone the host of its room
      description: The phone is sent a new key. The room's present key is good until the new one is first used.
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "409": {$ref: "#/components/responses/Conflict"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/speakers/{speaker}/identify:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/speaker"
    post:
      operationId: identifySpeaker
      summary: Make a speaker flash and chirp
      responses:
        "200": {$ref: "#/components/responses/Speaker"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/find:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: findSpeaker
      summary: Find a speaker by its seat, name or id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [speaker]
              properties:
                speaker: {type: string}
            example: {speaker: "1"}
      responses:
        "200": {$ref: "#/components/responses/Speaker"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/volume:
    parameters:
      - $ref: "#/components/parameters/session"
    patch:
      operationId: setVolume
      summary: Set the master volume or mute
      description: A volume above the ceiling becomes the ceiling.
      security: [{hostKey: []}, {staffKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                volume: {$ref: "#/components/schemas/Level"}
                muted: {type: boolean}
            example: {volume: 60, muted: false}
      responses:
        "200": {$ref: "#/components/responses/Volume"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/groups:
    parameters:
      - $ref: "#/components/parameters/session"
    patch:
      operationId: changeGroup
      summary: Set the volume or the mute of a group of outputs
      security: [{hostKey: []}, {staffKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [group]
              properties:
                group: {type: string}
                volume: {$ref: "#/components/schemas/Level"}
                muted: {type: boolean}
            example: {group: garden, volume: 60}
      responses:
        "200":
          description: The groups as they now are.
          content: {application/json: {schema: {type: object, properties: {groups: {$ref: "#/components/schemas/Groups"}}}}}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/plan:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getPlan
      summary: The speakers that the config lists, and the others
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    post:
      operationId: listSpeaker
      summary: Add a speaker that has joined to the config
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [speaker]
              properties:
                speaker: {$ref: "#/components/schemas/SpeakerId"}
                position: {$ref: "#/components/schemas/Point"}
            example: {speaker: 5f0c1e9ab3d2, position: [1.5, 2]}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/plan/{listed}:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/listed"
    patch:
      operationId: changeListed
      summary: Change a listed speaker, or give its place to a spare
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                output: {type: integer, minimum: 1, maximum: 64, description: Which one to change; 1 by default.}
                name: {$ref: "#/components/schemas/SpeakerName", description: "With `output`, of that one among several."}
                speaker: {$ref: "#/components/schemas/SpeakerId", description: The spare that takes over.}
                layers: {$ref: "#/components/schemas/Layers"}
                position: {oneOf: [{$ref: "#/components/schemas/Point"}, {type: "null"}]}
                gain_db: {type: number, minimum: -60, maximum: 0}
                delay_ms: {type: number, minimum: 0, maximum: 500}
                polarity: {enum: [normal, inverted]}
                high_pass_hz: {type: number, minimum: 0, maximum: 2000, description: "0 for none, or from 20."}
                keep_awake: {type: boolean}
            example: {layers: [lead], position: [4, 0.5], gain_db: -3, delay_ms: 2.5, polarity: inverted}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: unlistSpeaker
      summary: Take a speaker out of the config
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/plan/{listed}/outputs:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/listed"
    post:
      operationId: addOutput
      summary: Give a listed speaker another output
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [channel]
              properties:
                channel: {$ref: "#/components/schemas/Channel"}
                name: {type: string}
            example: {channel: [3, 4], name: porch}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/plan/{listed}/outputs/{channel}:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/listed"
      - $ref: "#/components/parameters/channel"
    patch:
      operationId: changeOutput
      summary: Change one output, and nothing else
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: [string, "null"]}
                channel: {$ref: "#/components/schemas/Channel"}
                group: {type: [string, "null"]}
                add_layer: {type: [string, integer]}
                remove_layer: {type: [string, integer], description: The others stay as the config has them.}
                layers: {$ref: "#/components/schemas/Layers"}
                position: {oneOf: [{$ref: "#/components/schemas/Point"}, {type: "null"}]}
                gain_db: {type: number, minimum: -60, maximum: 0}
                delay_ms: {type: number, minimum: 0, maximum: 500}
                polarity: {enum: [normal, inverted]}
                high_pass_hz: {type: number, minimum: 0, maximum: 2000, description: "0 for none, or from 20."}
                keep_awake: {type: boolean}
            example: {add_layer: lead, gain_db: -3}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: removeOutput
      summary: Take one output out of the config; with the last, its speaker goes
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/schedule:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getSchedule
      summary: The opening hours, the playlist and the coming week
      responses:
        "200": {$ref: "#/components/responses/Schedule"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeSchedule
      summary: Change the opening hours or the playlist
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                hours: {type: object, additionalProperties: {type: [string, "null"]}, description: Only these days change; null takes one out.}
                fade_s: {type: number, minimum: 0, maximum: 120}
                playlist: {type: array, items: {type: object}, description: "The whole of it, as in the config."}
                was: {type: array, items: {type: object}, description: The playlist that was edited. If it is another by now the call is refused.}
                shuffle: {type: [boolean, "null"], description: "For this key and the next two, null is the default."}
                cross_fade_s: {type: [number, "null"], minimum: 0, maximum: 120}
                seed: {type: [integer, "null"], minimum: 1, maximum: 999999999}
            example: {hours: {Tue-Sun: 10am-6pm, monday: null}}
      responses:
        "200": {$ref: "#/components/responses/Schedule"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/speakers/{speaker}/test:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/speaker"
    post:
      operationId: testSpeaker
      summary: Sound one speaker, and mute the rest for 5 s
      description: The chirp and the sweep ignore volume and mute, but not the ceiling.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [signal]
              properties:
                signal: {enum: [chirp, sweep, music]}
                output: {type: integer, minimum: 1, maximum: 64, description: All of them by default.}
            example: {signal: chirp}
      responses:
        "200": {$ref: "#/components/responses/Test"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/test:
    parameters:
      - $ref: "#/components/parameters/session"
    delete:
      operationId: endTest
      summary: End a test, so that the other speakers play again
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/effects:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: playEffect
      summary: Play a cue everywhere, on a group, at a place on the floor plan, or along a path
      description: Give at most one of position, path, group and everywhere. With none, it plays at the cue's own place, if it has one.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [effect]
              properties:
                effect: {type: string, description: "A cue of the session's songs, or a built-in one."}
                position: {$ref: "#/components/schemas/Point"}
                path: {type: array, minItems: 1, maxItems: 16, items: {$ref: "#/components/schemas/Point"}}
                seconds: {type: number, minimum: 0.1, maximum: 3600, description: "For the path. By default the cue's length, or 4 for the engine."}
                width_m: {type: number, minimum: 0, maximum: 100}
                group: {type: string}
                everywhere: {type: boolean}
                "on": {enum: [now, beat, bar]}
            example: {effect: engine, path: [[0, 0], [8, 3]], seconds: 5}
      responses:
        "200": {$ref: "#/components/responses/Effect"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/NoEffect"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: stopEffects
      summary: Fade out every cue
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/scene:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: callScene
      summary: Fade to a scene, and back after its time
      description: Calling the scene that is playing makes it last longer.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [scene]
              properties:
                scene: {type: string, description: "A scene of the config, or an arrangement of the song that is playing."}
                seconds: {type: number, minimum: 0.1, maximum: 86400}
                fade_s: {type: number, minimum: 0, maximum: 120}
            example: {scene: chorus, seconds: 30}
      responses:
        "200": {$ref: "#/components/responses/Effect"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/NoScene"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: endScene
      summary: Fade back from the scene now
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/sounds:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getSounds
      summary: The layers and cues that have a place on the floor plan
      responses:
        "200": {$ref: "#/components/responses/Sounds"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeSound
      summary: Give a layer or a cue a place in the config
      description: Only the keys that are given change, and null takes one out.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name]
              properties:
                name: {type: string}
                position: {oneOf: [{$ref: "#/components/schemas/Point"}, {type: "null"}]}
                path: {type: [array, "null"], minItems: 1, maxItems: 16, items: {$ref: "#/components/schemas/Point"}}
                seconds: {type: [number, "null"], minimum: 0.1, maximum: 3600}
                width_m: {type: [number, "null"], minimum: 0, maximum: 100}
            example: {name: lead, path: [[0, 0], [8, 3]], seconds: 20}
      responses:
        "200": {$ref: "#/components/responses/Sounds"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}
    post:
      operationId: placeSound
      summary: Move a layer or a cue, without changing the config
      description: It glides to a position, or goes once along a path and stays at its end. With only a name, it goes back to what the config says.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name]
              properties:
                name: {type: string}
                position: {$ref: "#/components/schemas/Point"}
                path: {type: array, minItems: 1, maxItems: 16, items: {$ref: "#/components/schemas/Point"}}
                seconds: {type: number, minimum: 0.1, maximum: 3600}
                width_m: {type: number, minimum: 0, maximum: 100}
            example: {name: lead, position: [4, 1.5]}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/NoEffect"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/tuning:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getTuning
      summary: Each output's measured delay, and what the microphone is doing
      responses:
        "200": {$ref: "#/components/responses/Tuning"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    post:
      operationId: tune
      summary: Tune the room
      description: It answers at once. The tuning is over when `run` is null.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                speaker: {type: string, description: "Whose microphone, by seat, name or id. By default any that has one."}
                client: {type: string, pattern: "^[0-9a-f]{1,32}$", description: What a caller that listens calls itself.}
                position: {$ref: "#/components/schemas/MicrophonePosition"}
                dry_run: {type: boolean, description: "Measure, but set nothing."}
                levels: {type: boolean, description: "Listen for longer, for exact levels."}
            example: {position: [2, 3]}
      responses:
        "200": {$ref: "#/components/responses/Tuning"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/NoTuning"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: keepInTune
      summary: Turn Keep in tune on or off
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [keep]
              properties:
                keep: {type: boolean}
                speaker: {type: string, description: "Whose microphone, by seat, name or id. By default any that has one."}
                client: {type: string, pattern: "^[0-9a-f]{1,32}$", description: What a caller that listens calls itself.}
                position: {$ref: "#/components/schemas/MicrophonePosition"}
            example: {keep: true}
      responses:
        "200": {$ref: "#/components/responses/Tuning"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/NoTuning"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: cancelTuning
      summary: Stop tuning the room, and change nothing
      responses:
        "200": {$ref: "#/components/responses/Tuning"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/tuning/undo:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: undoTuning
      summary: Go back to the delays before the last tuning, and turn Keep in tune off
      responses:
        "200": {$ref: "#/components/responses/Tuning"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/NoTuning"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/tuning/speakers/{speaker}:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/speaker"
    patch:
      operationId: leaveOut
      summary: Let no change of the music wait for a speaker's measured delay
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [left_out]
              properties:
                left_out: {type: boolean}
            example: {left_out: true}
      responses:
        "200": {$ref: "#/components/responses/Tuning"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/tuning/heard:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: reportHeard
      summary: Give the findings of a caller's microphone, and get its task
      description: protocol.md describes both, under Tuning. Call it at least once a second while listening.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [client]
              properties:
                client: {type: string, pattern: "^[0-9a-f]{1,32}$", description: What a caller that listens calls itself.}
                round: {type: integer, minimum: 0}
                final: {type: boolean}
                fault: {enum: [none, silent, clipped, lost]}
                findings: {type: array, maxItems: 40, items: {type: object}}
                problem: {type: string}
            example: {client: c0ffee}
      responses:
        "200": {$ref: "#/components/responses/TuningTask"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/health:
    get:
      operationId: getHealth
      summary: What is wrong, and each speaker's health
      security: [{hostKey: []}, {staffKey: []}]
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/faults:
    get:
      operationId: getFaults
      summary: The problems of the last 30 days
      security: [{hostKey: []}, {staffKey: []}]
      responses:
        "200": {$ref: "#/components/responses/Faults"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/exhibit:
    get:
      operationId: getExhibit
      summary: The state of the config file, the staff key and the time
      responses:
        "200": {$ref: "#/components/responses/Exhibit"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeExhibit
      summary: Set the time zone of the opening hours
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [time_zone]
              properties:
                time_zone: {type: string}
            example: {time_zone: Europe/London}
      responses:
        "200": {$ref: "#/components/responses/Exhibit"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/exhibit/undo:
    post:
      operationId: undoEdit
      summary: Take back one edit of the config, and leave later ones
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [edit]
              properties:
                edit: {$ref: "#/components/schemas/Edit"}
            example: {edit: 0b5c7e1d9a3f48c2b6d01e7f5a9c3b84}
      responses:
        "200": {$ref: "#/components/responses/Exhibit"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "409": {$ref: "#/components/responses/ConfigFaulty"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/exhibit/file:
    get:
      operationId: exportConfig
      summary: The config that is in force
      responses:
        "200": {$ref: "#/components/responses/Config"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}
    post:
      operationId: restoreConfig
      summary: Replace the config, but for its hooks and its volume ceiling
      requestBody:
        required: true
        content:
          text/plain:
            schema: {type: string, description: "A config file, of up to 1 MB."}
      responses:
        "200": {$ref: "#/components/responses/Exhibit"}
        "400": {$ref: "#/components/responses/BadConfig"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/exhibit/reload:
    post:
      operationId: reloadConfig
      summary: Read the config file now, and the library's files in the background
      responses:
        "200": {$ref: "#/components/responses/Exhibit"}
        "400": {$ref: "#/components/responses/BadConfig"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/time:
    post:
      operationId: setTime
      summary: Tell the server the time of day
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [unix_s]
              properties:
                unix_s: {type: number, minimum: 1000000000, maximum: 4000000000}
            example: {unix_s: 1798884000}
      responses:
        "200": {$ref: "#/components/responses/Time"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getRace
      summary: The race's phase, cars, line-up and settings
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    patch:
      operationId: changeRace
      summary: Change the settings, which count from the next heat
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RaceSettings"}
            example: {laps: 3, difficulty: hard, cars: 6, players: 2, track: 7, repeat: false}
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/open:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: openRace
      summary: Go to the lobby, where the phones line up
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/RaceUnderWay"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/start:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: startRace
      summary: Count down and race
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/RaceUnderWay"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/abort:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: abortRace
      summary: Give up the heat and go back to the lobby
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/close:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: closeRace
      summary: End the racing and go back to the music
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/ticket:
    parameters:
      - $ref: "#/components/parameters/session"
    post:
      operationId: makeRaceTicket
      summary: A ticket that lets one WebSocket follow the race and drive the keyboard's cars
      responses:
        "200": {$ref: "#/components/responses/RaceTicket"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/speakers/{speaker}:
    parameters:
      - $ref: "#/components/parameters/session"
      - $ref: "#/components/parameters/speaker"
    patch:
      operationId: changeRacer
      summary: Give a phone a place in the line-up or a lane, or place a native speaker by the track
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                screen: {type: integer, minimum: 0, maximum: 12, description: A phone's place from the left; 0 is none.}
                drives: {type: boolean, description: "A phone gets a lane, or queues for one."}
                place:
                  type: [object, "null"]
                  description: Where a native speaker stands, in percent of the table from its top left.
                  required: [x, y]
                  properties:
                    x: {$ref: "#/components/schemas/RacePercent"}
                    y: {$ref: "#/components/schemas/RacePercent"}
            example: {screen: 0, drives: false, place: {x: 110, y: 50}}
      responses:
        "200": {$ref: "#/components/responses/Race"}
        "400": {$ref: "#/components/responses/BadBody"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

  /api/sessions/{session}/race/leaderboard:
    parameters:
      - $ref: "#/components/parameters/session"
    get:
      operationId: getLeaderboard
      summary: The whole leaderboard
      responses:
        "200": {$ref: "#/components/responses/Leaderboard"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}
    delete:
      operationId: clearLeaderboard
      summary: Empty the leaderboard
      responses:
        "200": {$ref: "#/components/responses/Leaderboard"}
        "401": {$ref: "#/components/responses/WrongKey"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/TooMany"}

components:
  securitySchemes:
    hostKey: {type: http, scheme: bearer, description: "The file host-key in the state folder, or TUTTI_HOST_KEY. A room's key does for some operations; see rooms.md."}
    staffKey: {type: http, scheme: bearer, description: "Likewise staff-key, or TUTTI_STAFF_KEY. Elsewhere it gets 403."}

  parameters:
    song: {name: song, in: path, required: true, schema: {$ref: "#/components/schemas/SongId"}}
    layer: {name: layer, in: path, required: true, schema: {type: integer, minimum: 1}}
    upload: {name: upload, in: path, required: true, schema: {$ref: "#/components/schemas/SongId"}}
    session: {name: session, in: path, required: true, schema: {$ref: "#/components/schemas/SessionName"}}
    speaker: {name: speaker, in: path, required: true, schema: {$ref: "#/components/schemas/SpeakerId"}}
    listed:
      name: listed
      in: path
      required: true
      description: Its `key` in the plan; or its `number`, which shifts when another is unlisted.
      schema: {type: [string, integer]}
    channel: {name: channel, in: path, required: true, description: The output's first., schema: {type: integer, minimum: 1}}

  responses:
    Session:
      description: The session as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
    Queue:
      description: The queue as it now is.
      content:
        application/json:
          schema:
            type: object
            required: [queue, cross_fade_s]
            properties:
              cross_fade_s: {$ref: "#/components/schemas/Seconds"}
              queue:
                type: array
                items:
                  type: object
                  required: [id, title, artist, seconds, is_missing, is_current]
                  properties:
                    id: {type: integer, description: It stays the same through every edit.}
                    title: {type: string}
                    artist: {type: [string, "null"]}
                    seconds: {type: [number, "null"]}
                    is_missing: {type: boolean, description: "The library lacks it for now, so it is passed over."}
                    is_current: {type: boolean, description: "It is playing, or play would start it."}
    Scheduled:
      description: The session, and when the change will be heard.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Session"}]
            required: [in_seconds]
    Speaker:
      description: The speaker as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Speaker"}}}
    Race:
      description: The race as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Race"}}}
    Plan:
      description: The plan as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
    Schedule:
      description: The schedule as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}
    Faults:
      description: The fault log.
      content: {application/json: {schema: {$ref: "#/components/schemas/Faults"}}}
    Health:
      description: The health.
      content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
    Exhibit:
      description: The exhibit as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Exhibit"}}}
    Time:
      description: The time as the server now has it.
      content: {application/json: {schema: {$ref: "#/components/schemas/Time"}}}
    Config:
      description: As exhibits.md describes it.
      content: {application/json: {schema: {type: object}}}
    Volume:
      description: As they now are.
      content: {application/json: {schema: {$ref: "#/components/schemas/Volume"}}}
    Test:
      description: When the signal starts.
      content: {application/json: {schema: {$ref: "#/components/schemas/Test"}}}
    Effect:
      description: When it starts. A cue is `ignored` if it was only just triggered.
      content: {application/json: {schema: {type: object, properties: {in_seconds: {type: number}, ignored: {type: boolean}}}}}
    Sounds:
      description: The sounds as they now are.
      content:
        application/json:
          schema:
            type: object
            required: [sounds]
            properties:
              edit: {$ref: "#/components/schemas/Edit"}
              sounds:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    path: {type: array, items: {$ref: "#/components/schemas/Point"}, description: "As the config says. A position is one point."}
                    seconds: {type: [number, "null"]}
                    width_m: {type: number}
                    moved_to: {oneOf: [{$ref: "#/components/schemas/Point"}, {type: "null"}], description: Where a live move has put it.}
    Tuning:
      description: The tuning as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Tuning"}}}
    TuningTask:
      description: What the microphone should do. Once `listen` is null and `keeps` is false, it is not wanted any more.
      content:
        application/json:
          schema: {type: object, properties: {listen: {type: [object, "null"]}, keeps: {type: boolean}}}
    NoTuning:
      description: There is no microphone, no speaker to measure or nothing to undo, or a tuning is under way.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    BadConfig:
      description: The config has a mistake, whose line and key are named.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    ConfigFaulty:
      description: The config file has a mistake, and is not written over.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NoEffect:
      description: No speaker has a position, or 64 cues are playing, or 64 sounds have been moved.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NoScene:
      description: The session is not playing.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    RaceTicket:
      description: It works once.
      content:
        application/json:
          schema: {type: object, required: [ticket], properties: {ticket: {type: string, pattern: "^[0-9a-f]{32}$"}}}
    Leaderboard:
      description: Up to 100 people.
      content:
        application/json:
          schema:
            type: object
            required: [leaderboard]
            properties:
              leaderboard: {$ref: "#/components/schemas/Leaderboard"}
    RaceUnderWay:
      description: A heat is under way.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Done:
      description: Done.
      content: {application/json: {schema: {type: object, maxProperties: 0}}}
    Import:
      description: The import as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
    NoSuchSong:
      description: There is no such song, layer or upload.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    LibraryBusy:
      description: An import is running, the song cannot be changed in that way, or the upload's steps are out of order.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    OverQuota:
      description: The room's quota has too little left.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    DiskFull:
      description: The server cannot store it.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    BadBody:
      description: The body is not JSON, or a key or a value in it is wrong.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    WrongKey:
      description: The host key is missing or wrong.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NotFound:
      description: There is no such session or speaker.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Conflict:
      description: The session is the default one, has speakers, or is in the config.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooMany:
      description: Too many wrong keys, changes at once, or event streams. Try again shortly.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Error:
      type: object
      required: [error, code]
      properties:
        error: {type: string, minLength: 1, description: One line that names the cause.}
        code: {type: string, description: A stable word for programs; api.md lists them.}
    SessionName: {type: string, pattern: "^[A-Za-z0-9_-]{1,32}$", description: Letter case does not matter.}
    SpeakerId: {type: string, pattern: "^[0-9a-f]{12}$"}
    SpeakerName: {type: string, minLength: 1, maxLength: 64, description: Up to 64 bytes with no control characters.}
    SongId: {type: string, pattern: "^[0-9a-f]{32}$"}
    SeatMode: {enum: [build-up, spread, pinned], description: "A layer each, all shared out, or as the config says."}
    Level: {type: number, minimum: 0, maximum: 100}
    Trim: {type: number, minimum: -1000, maximum: 1000, description: Milliseconds later; earlier if negative.}
    Seconds: {type: number, minimum: 0}
    Tempo: {type: [number, "null"], exclusiveMinimum: 0, description: Beats a minute; null for no tempo.}
    Names: {type: array, items: {type: string}}

    Point: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -1000, maximum: 1000}}
    Layers: {type: array, items: {type: [string, integer]}, description: "Names, or numbers from 1; `all` is the whole mix."}
    Channel: {type: [integer, array], items: {type: integer}, description: "From 1, or [left, right]."}
    Edit: {type: string, description: "In the answer to an edit of the config, for undoEdit."}
    Groups:
      type: array
      items:
        type: object
        properties: {group: {type: string}, volume: {$ref: "#/components/schemas/Level"}, muted: {type: boolean}}
    HoursChange:
      type: [object, "null"]
      description: When the hours next open or close it; null if that is not within a year.
      properties:
        to: {enum: [open, closed]}
        local: {type: string, description: "As in 2027-06-21 10:00."}
        in_seconds: {type: integer}
    Problem: {type: [string, "null"], description: What follows the speaker's name in a sentence; null if it is healthy.}
    ProblemCode: {type: [string, "null"], description: The problem as a stable word; api.md lists them.}
    State: {enum: [playing, pause, closed, stopped, waiting], description: The last is for a speaker or for its song.}
    Volume: {type: object, properties: {volume: {$ref: "#/components/schemas/Level"}, muted: {type: boolean}}}

    Time:
      type: object
      required: [known, source, unix_s, local, zone, utc_offset_s]
      properties:
        known: {type: boolean}
        source: {enum: [network, hardware, system, console, none]}
        unix_s: {type: number}
        local: {type: string}
        zone: {type: string}
        utc_offset_s: {type: integer}

    Exhibit:
      type: object
      required: [path, error, unsaved, volume_ceiling, hooks, osc_port, staff_key, time]
      properties:
        path: {type: string}
        error: {type: [string, "null"], description: Why the file is not the config in force.}
        unsaved: {type: [string, "null"], description: Why changes are not in the file.}
        volume_ceiling: {$ref: "#/components/schemas/Level"}
        hooks: {$ref: "#/components/schemas/Names"}
        osc_port: {type: [integer, "null"]}
        staff_key: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        time_zone: {type: [string, "null"], description: As the config names it.}
        ignored: {$ref: "#/components/schemas/Names", description: Only from restoreConfig.}
        edit: {$ref: "#/components/schemas/Edit"}

    Schedule:
      type: object
      required: [hours, fade_s, week, playlist, warnings]
      properties:
        hours:
          type: array
          items: {type: object, properties: {days: {type: string}, times: {type: string}}}
        fade_s: {type: number}
        shuffle: {type: boolean}
        cross_fade_s: {type: number}
        seed: {type: [integer, "null"], description: If the config fixes one.}
        week:
          type: array
          description: Today and six more days, allowing for a stop, a play out of hours and an unknown time.
          items:
            type: object
            properties:
              date: {type: string}
              rule: {type: [string, "null"], description: The days of the hours that decide it.}
              periods: {type: array, items: {type: array, items: {type: integer}}, description: "[from, to] in minutes from midnight."}
        playlist: {type: array, items: {type: object, additionalProperties: true}}
        warnings: {type: array, items: {type: [string, "null"]}, description: Why each item will not be heard.}
        edit: {$ref: "#/components/schemas/Edit"}

    Faults:
      type: object
      required: [faults]
      properties:
        faults:
          type: array
          description: Newest first.
          items:
            type: object
            properties:
              session: {type: [string, "null"]}
              speaker: {type: [string, "null"]}
              code: {type: string}
              text: {type: string}
              began: {type: [string, "null"], description: In local time; null if that was not known.}
              seconds: {type: integer, description: That it has lasted in all.}
              times: {type: integer}
              ongoing: {type: boolean}

    Health:
      type: object
      required: [ok, problems, time, volume_ceiling, sessions]
      properties:
        ok: {type: boolean}
        problems:
          type: array
          items:
            type: object
            required: [session, speaker, code, text]
            properties:
              session: {type: [string, "null"]}
              speaker: {type: [string, "null"]}
              code: {type: string, description: A stable word for programs; api.md lists them.}
              text: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        volume_ceiling: {$ref: "#/components/schemas/Level"}
        sessions:
          type: array
          items:
            type: object
            properties:
              name: {$ref: "#/components/schemas/SessionName"}
              volume: {$ref: "#/components/schemas/Level"}
              muted: {type: boolean}
              state: {$ref: "#/components/schemas/State"}
              groups: {$ref: "#/components/schemas/Groups"}
              permanent: {type: boolean, description: False for one that guests made.}
              hours_change: {$ref: "#/components/schemas/HoursChange"}
              speakers:
                type: array
                description: The listed ones first, even those that are missing.
                items:
                  type: object
                  properties:
                    name: {type: string}
                    id: {type: [string, "null"]}
                    counts: {type: boolean, description: False for a guest's phone.}
                    connected: {type: boolean}
                    healthy: {type: boolean}
                    problem: {$ref: "#/components/schemas/Problem"}
                    problem_code: {$ref: "#/components/schemas/ProblemCode"}
                    uncertainty_us: {type: [number, "null"]}
                    underruns: {type: integer}

    Plan:
      type: object
      required: [speakers, spares]
      properties:
        speakers:
          type: array
          items:
            type: object
            properties:
              number: {type: integer, minimum: 1}
              key: {type: string, description: "Names it in a path, until it is renamed."}
              name: {$ref: "#/components/schemas/SpeakerName"}
              speaker: {oneOf: [{$ref: "#/components/schemas/Speaker"}, {type: "null"}]}
              problem: {$ref: "#/components/schemas/Problem"}
              problem_code: {$ref: "#/components/schemas/ProblemCode"}
              outputs:
                type: array
                items:
                  type: object
                  properties:
                    output: {type: integer, minimum: 1}
                    name: {type: [string, "null"]}
                    channel: {type: [integer, array, "null"], description: Null is the card's first two.}
                    layers: {$ref: "#/components/schemas/Names"}
                    position: {oneOf: [{$ref: "#/components/schemas/Point"}, {type: "null"}]}
                    gain_db: {type: number}
                    delay_ms: {type: number}
                    polarity: {enum: [normal, inverted]}
                    high_pass_hz: {type: number}
                    keep_awake: {type: boolean}
                    group: {type: [string, "null"]}
                    plays: {enum: [layers, rest, effects, seat], description: In this song.}
                    problem: {$ref: "#/components/schemas/Problem"}
                    problem_code: {$ref: "#/components/schemas/ProblemCode"}
        songs: {$ref: "#/components/schemas/Names", description: "The playlist's, whose layers alone may be added."}
        edit: {$ref: "#/components/schemas/Edit"}
        spares:
          type: array
          description: Up to 500 that have joined and are not listed, native ones first.
          items: {$ref: "#/components/schemas/Speaker"}

    Test:
      type: object
      required: [epoch, frame, in_seconds, added_ms, gain_db]
      properties:
        epoch: {type: integer}
        frame: {type: integer, description: "Server time, before `added_ms`."}
        in_seconds: {$ref: "#/components/schemas/Seconds"}
        added_ms: {type: number, description: The speaker's trim and the output's delay.}
        gain_db: {type: number, description: The output's gain and the ceiling's.}

    MicrophonePosition:
      type: array
      description: On the plan, and perhaps the metres up to the loudspeakers. By default a listed speaker's own.
      minItems: 2
      maxItems: 3
      items: {type: number, minimum: -1000, maximum: 1000}

    Microphone:
      type: object
      properties:
        client: {type: string}
        speaker: {$ref: "#/components/schemas/SpeakerId"}
        name: {type: [string, "null"]}

    Tuning:
      type: object
      required: [run, keep, problem, can_undo, microphones, outputs]
      properties:
        run:
          type: [object, "null"]
          description: The tuning that is under way. Its turn is 0 until the microphone is open.
          properties:
            microphone: {$ref: "#/components/schemas/Microphone"}
            turn: {type: integer}
            seconds_left: {$ref: "#/components/schemas/Seconds"}
        keep:
          type: [object, "null"]
          description: Null while Keep in tune is off.
          properties: {microphone: {$ref: "#/components/schemas/Microphone"}, problem: {type: [string, "null"]}}
        problem: {type: [string, "null"], description: Why the last tuning changed nothing.}
        clipped: {type: boolean, description: Whether the microphone did in the last tuning.}
        has_positions: {type: boolean, description: Whether any output is on the floor plan.}
        travel_known: {type: boolean, description: Whether the sound's travel was subtracted.}
        can_undo: {type: boolean}
        microphones: {type: array, items: {$ref: "#/components/schemas/Microphone"}}
        outputs:
          type: array
          items:
            type: object
            properties:
              id: {$ref: "#/components/schemas/SpeakerId"}
              name: {type: string}
              output: {type: integer, minimum: 1}
              of_outputs: {type: integer}
              output_name: {type: [string, "null"]}
              state:
                enum: [measured, measuring, unmeasured, unheard, faint, unsteady, carried, muted, away, joining, too_old]
              delay_ms: {type: [number, "null"], description: "Its measured delay, by which it plays early."}
              confidence: {enum: [sure, rough, null]}
              clarity_db: {type: number, description: How far it stood above the noise when it was last measured.}
              added_ms: {type: number, description: "Its trim and alignment, which are added on top."}
              slow: {type: boolean}
              left_out: {type: boolean}
              run:
                type: [object, "null"]
                description: What the last tuning found, even a dry one. calibration.md explains these.
                properties:
                  delay_ms: {type: number}
                  early_ms: {type: number}
                  travel_ms: {type: number}
                  level_db: {type: number}
                  phase: {type: number}

    Server:
      type: object
      required: [version, url, other_urls]
      properties:
        may_be_behind_nat: {type: boolean, description: "It runs in a container, and nobody has given its address."}
        version: {type: string}
        epoch: {type: integer, description: For probes; see protocol.md.}
        url: {type: string, description: The address that phones are given.}
        other_urls: {type: array, items: {type: string}, description: "The machine's other addresses, best first."}

    Import:
      type: object
      required: [number, state]
      properties:
        number: {type: integer, description: How many imports have begun since the server started.}
        state: {enum: [none, running, done, failed]}
        stage: {enum: [waiting, unpacking, reading, listening, encoding]}
        share: {type: number, minimum: 0, maximum: 1, description: Of the stage.}
        seconds_left: {type: [number, "null"], description: In the stage.}
        song: {$ref: "#/components/schemas/SongId"}
        cause: {type: string, description: Of a failure.}
        of_songs: {type: array, items: {type: integer}, description: "Which song it is at, and of how many."}
        left_out: {type: array, items: {type: string}, description: Why some of several songs were not added.}

    SongReport:
      type: object
      description: What `tutti check --json` prints, and what the library knows of the song.
      required: [id, title, bpm, metre, layers, arrangements, order, gain_db, guesses, skipped, layout, uploaded, edits]
      properties:
        id: {$ref: "#/components/schemas/SongId"}
        title: {type: string}
        bpm: {$ref: "#/components/schemas/Tempo"}
        metre: {type: [string, "null"]}
        layers: {$ref: "#/components/schemas/Names"}
        arrangements:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              seconds: {$ref: "#/components/schemas/Seconds"}
              bars: {type: [integer, "null"]}
              tail_seconds: {$ref: "#/components/schemas/Seconds"}
              stems: {type: array, items: {enum: [mono, stereo, silent]}}
        order: {$ref: "#/components/schemas/Names"}
        weights:
          type: [object, "null"]
          description: By arrangement, its passes in each round of a shuffled `order`; null if that is not shuffled.
          additionalProperties: {type: integer}
        free_seconds:
          type: array
          description: For each layer, the length of its free loop, or null.
          items: {type: [number, "null"]}
        cues:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              seconds: {$ref: "#/components/schemas/Seconds"}
              sound: {enum: [mono, stereo, silent]}
        scatter: {type: array, description: Its rules as in song.json., items: {type: object}}
        gain_db: {type: number}
        guesses: {type: array, items: {type: string}}
        skipped:
          type: array
          items:
            type: object
            required: [file, code, reason]
            properties:
              file: {type: string}
              track: {type: string, description: "What `keep` and `skip` should call it, if not `file`."}
              code:
                enum: [in_skip, unlisted, silent, mix, copy, click, guide, preview, other_tempo, not_audio, archive,
                       too_deep, link]
              reason: {type: string}
        layout: {type: [object, "null"], description: Its layers and arrangements as in song.json; null if it is packed.}
        uploaded: {type: boolean}
        edits: {type: object}
        key: {type: string, description: "Stays the same through edits and new versions, unlike `id`."}
        artist: {type: [string, "null"]}
        unused_edits:
          type: array
          description: Edits that do not fit the files now. They are kept, and are among the guesses too.
          items: {type: object, properties: {key: {type: string}, name: {type: string}, reason: {type: string}}}
        tracks:
          type: array
          description: Each with the `id` that `keep` and `skip` can use, and the `name` that `layers` can.
          items: {type: object}
        undoes: {enum: [edit, upload, null]}
        has_earlier_upload: {type: boolean, description: Until the new version is accepted.}
        has_old_layout: {type: boolean, description: Its edits keep the layout that Tutti 0.1.0 gave it.}
        member: {type: [string, "null"], description: "Its file, if it is one of several songs that came together."}
        may_be_songs: {type: boolean, description: It is unclear whether its files are stems or separate songs.}
        heard_downbeat: {$ref: "#/components/schemas/Seconds"}
        last_bar: {type: integer, description: In which its first arrangement's files still sound.}

    Song:
      type: object
      required: [id, title, bpm, layers, arrangements]
      properties:
        id: {$ref: "#/components/schemas/SongId"}
        title: {type: string}
        artist: {type: [string, "null"]}
        key: {type: string, description: Stays the same through edits and new versions.}
        bpm: {$ref: "#/components/schemas/Tempo"}
        layers: {$ref: "#/components/schemas/Names"}
        arrangements: {$ref: "#/components/schemas/Names"}
        cues: {$ref: "#/components/schemas/Names"}
        is_own: {const: true, description: "The room has uploaded it, and no other session has it."}

    Session:
      type: object
      required: [session, playing, song, song_id, bpm, arrangement, position, pending, arrangements, layers, mix,
                 mode, volume, muted, locked, look_ahead_ms, speaker_count, join_url]
      properties:
        session: {$ref: "#/components/schemas/SessionName"}
        playing: {type: boolean, description: A playlist's pause counts.}
        state: {$ref: "#/components/schemas/State"}
        next:
          type: [object, "null"]
          description: In the playlist; a pause has no song.
          properties: {song: {type: [string, "null"]}, in_seconds: {$ref: "#/components/schemas/Seconds"}}
        coming:
          type: [object, "null"]
          description: A song that speakers are fetching, and how many have yet to finish.
          properties: {song: {type: string}, waiting_for: {type: integer}}
        paused: {type: boolean, description: "It is stopped, and play will go on from `progress`."}
        progress:
          type: object
          description: Through the whole song, which is once through its order or else one arrangement.
          properties: {seconds: {$ref: "#/components/schemas/Seconds"}, of_seconds: {$ref: "#/components/schemas/Seconds"}}
        queue:
          type: object
          properties:
            count: {type: integer}
            revision: {type: integer, description: It changes when the queue should be fetched again.}
            current_id: {type: [integer, "null"]}
            is_in_force: {type: boolean, description: False while the config gives the session a playlist.}
        held:
          type: [boolean, "null"]
          description: Whether the arrangement repeats in place of the song's order; null if no order would move on.
        missing_song:
          type: [string, "null"]
          description: The title of its own song, while it waits for the library to have that. It then has no layers.
        cues: {$ref: "#/components/schemas/Names"}
        scenes: {$ref: "#/components/schemas/Names"}
        scene:
          type: [object, "null"]
          description: The one that is playing.
          properties: {name: {type: string}, seconds_left: {$ref: "#/components/schemas/Seconds"}}
        seed: {type: integer, description: Of all that is left to chance.}
        listening: {type: boolean, description: "Whether the room is being tuned, or Keep in tune is on."}
        volume_ceiling: {$ref: "#/components/schemas/Level"}
        song: {type: string, description: "The title of the song being heard, whose tempo and names follow."}
        bpm: {$ref: "#/components/schemas/Tempo"}
        arrangement: {type: string}
        arrangements: {$ref: "#/components/schemas/Names"}
        layers: {$ref: "#/components/schemas/Names"}
        position:
          type: [object, "null"]
          description: Within the arrangement; null in silence. Only a song with a tempo has bars and beats.
          required: [seconds, of_seconds]
          properties:
            seconds: {$ref: "#/components/schemas/Seconds"}
            of_seconds: {$ref: "#/components/schemas/Seconds"}
            bar: {type: integer, minimum: 1}
            beat: {type: integer, minimum: 1}
            of_bars: {type: integer, minimum: 1}
        pending:
          type: [object, "null"]
          description: A switch or a change of song that is yet to be heard.
          required: [song, arrangement, in_seconds]
          properties:
            song: {type: string}
            arrangement: {type: string}
            in_seconds: {$ref: "#/components/schemas/Seconds"}
        song_id:
          type: string
          pattern: "^([0-9a-f]{32})?$"
          description: Of the song that the host has chosen, even before it begins; else of the one being heard.
        mix:
          type: array
          description: The faders of the song that song_id names.
          items:
            type: object
            required: [layer, level, muted, solo]
            properties:
              layer: {type: string}
              level: {$ref: "#/components/schemas/Level"}
              muted: {type: boolean}
              solo: {type: boolean}
        mode: {$ref: "#/components/schemas/SeatMode"}
        volume: {$ref: "#/components/schemas/Level"}
        muted: {type: boolean}
        locked: {type: boolean}
        look_ahead_ms: {type: integer, minimum: 0, description: The soonest that a change can be heard.}
        speaker_count: {type: integer, minimum: 0}
        hours_change: {$ref: "#/components/schemas/HoursChange"}
        groups: {$ref: "#/components/schemas/Groups"}
        join_url: {type: string}
        speakers:
          type: array
          description: In seat order. Only from getSession.
          items: {$ref: "#/components/schemas/Speaker"}
        in_seconds:
          $ref: "#/components/schemas/Seconds"
          description: Only from play, stop, switchArrangement, holdArrangement and chooseSong.
        event: {const: session, description: Only in an event.}

    Speaker:
      type: object
      required: [id, name, kind, seat, layers, state, sounding, unsure, twin, underruns, clock, volume, muted, trim_ms]
      properties:
        id: {$ref: "#/components/schemas/SpeakerId"}
        name: {$ref: "#/components/schemas/SpeakerName"}
        kind: {enum: [phone, native]}
        seat: {type: integer, minimum: 1}
        layers: {$ref: "#/components/schemas/Names"}
        state: {enum: [joining, ready, away], description: One that is away keeps its seat for 10 s.}
        sounding: {type: boolean, description: "False if it is away, stopped, muted or at volume 0. It then soon has no layers, unless it is pinned."}
        unsure: {type: boolean, description: Its clock error may be large enough to hear.}
        twin: {type: boolean, description: It shared an identity or a listed name with another speaker.}
        listed: {type: [integer, "null"], description: Its number in the plan.}
        healthy: {type: boolean}
        problem: {$ref: "#/components/schemas/Problem"}
        problem_code: {$ref: "#/components/schemas/ProblemCode"}
        version: {type: [string, "null"], description: Of tutti-speaker.}
        channels: {type: [integer, "null"], description: Of its sound card.}
        path: {type: [string, "null"], description: "What it plays through, such as a sound server."}
        underruns: {type: integer, minimum: 0}
        clock:
          type: [object, "null"]
          description: The speaker's own report; null until it has made one.
          required: [best_offset_us, best_round_trip_us, offset_us, drift_ppm, uncertainty_us, output_us]
          properties:
            best_offset_us: {type: number, description: From the quickest probe of its latest burst.}
            best_round_trip_us: {type: number, description: Of the same probe.}
            offset_us: {type: number, description: From its fit to the server's clock.}
            drift_ppm: {type: number}
            uncertainty_us: {type: number, description: "How far out its sound may be, by its clock and its output."}
            output_us: {type: number, description: The output's part of that.}
        volume: {$ref: "#/components/schemas/Level"}
        muted: {type: boolean}
        side: {type: string, enum: [left, right], description: Absent for both.}
        trim_ms: {$ref: "#/components/schemas/Trim"}

    RacePercent: {type: number, minimum: -100, maximum: 200}
    RaceTime: {type: [number, "null"], minimum: 0, description: Seconds; null for none.}

    RaceSettings:
      type: object
      additionalProperties: false
      properties:
        laps: {type: integer, minimum: 0, maximum: 20, description: 0 suits them to the track.}
        difficulty: {enum: [easy, normal, hard]}
        cars: {type: integer, minimum: 1, maximum: 8, description: The computer fills the field up to this.}
        players: {type: integer, minimum: 0, maximum: 4, description: Drivers on the console's keyboard.}
        track: {type: integer, minimum: 0, maximum: 2147483647, description: 0 is a new one every heat.}
        repeat: {type: boolean, description: Heats start by themselves.}

    RaceParty:
      type: array
      items:
        type: object
        required: [id, name]
        properties:
          id: {$ref: "#/components/schemas/SpeakerId"}
          name: {$ref: "#/components/schemas/SpeakerName"}
          x: {$ref: "#/components/schemas/RacePercent"}
          y: {$ref: "#/components/schemas/RacePercent"}

    Leaderboard:
      type: array
      description: Best first.
      items:
        type: object
        required: [name, races, wins, points, pace_percent]
        properties:
          name: {type: string}
          races: {type: integer, minimum: 0}
          wins: {type: integer, minimum: 0}
          points: {type: integer, minimum: 0}
          pace_percent: {type: [number, "null"], description: "Par over the best lap, on any track."}

    Race:
      type: object
      required: [phase, laps, track, par_seconds, starts_in_seconds, cars, leaderboard, settings, screens, drivers,
                 queue, placed]
      properties:
        phase: {enum: ["off", lobby, countdown, race, last-lap, podium]}
        laps: {type: integer, minimum: 1, description: Of this heat.}
        track: {type: integer, minimum: 1, description: Of this heat.}
        par_seconds: {$ref: "#/components/schemas/RaceTime", description: A flying lap with no slip.}
        starts_in_seconds: {$ref: "#/components/schemas/RaceTime", description: Until the start or the countdown.}
        cars:
          type: array
          description: Of this heat, as they were a quarter of a second ago.
          items:
            type: object
            required: [lane, name, driver, player, taken_over, position, laps, crashes, best_lap_seconds, seconds,
                       points, wants_rematch]
            properties:
              lane: {type: integer, minimum: 1}
              name: {type: string}
              driver: {enum: [phone, keyboard, computer]}
              player: {type: [integer, "null"], description: Its number on the keyboard.}
              taken_over: {type: boolean, description: The computer is driving for its driver.}
              position: {type: integer, minimum: 1}
              laps: {type: integer, minimum: 0, description: Completed.}
              crashes: {type: integer, minimum: 0}
              best_lap_seconds: {$ref: "#/components/schemas/RaceTime"}
              seconds: {$ref: "#/components/schemas/RaceTime", description: At the finish.}
              points: {type: integer, minimum: 0, description: That the heat earned.}
              wants_rematch: {type: boolean}
        leaderboard: {$ref: "#/components/schemas/Leaderboard", description: The first ten.}
        settings: {$ref: "#/components/schemas/RaceSettings"}
        screens: {$ref: "#/components/schemas/RaceParty", description: "Of the next heat, from the left."}
        drivers: {$ref: "#/components/schemas/RaceParty", description: The phones with a lane in the next heat.}
        queue: {$ref: "#/components/schemas/RaceParty"}
        placed: {$ref: "#/components/schemas/RaceParty"}
        event: {const: race, description: Only in an event.}

    Event:
      oneOf:
        - allOf: [{$ref: "#/components/schemas/Race"}]
          required: [event]
        - allOf: [{$ref: "#/components/schemas/Session"}]
          required: [event]
        - $ref: "#/components/schemas/BarEvent"
        - $ref: "#/components/schemas/SpeakerEvent"
        - {type: object, required: [event], properties: {event: {const: library}}}

    BarEvent:
      type: object
      required: [event, arrangement, bar, beat, of_bars, seconds, of_seconds]
      properties:
        event: {const: bar}
        arrangement: {type: string}
        bar: {type: integer, minimum: 1}
        beat: {const: 1}
        of_bars: {type: integer, minimum: 1}
        seconds: {$ref: "#/components/schemas/Seconds"}
        of_seconds: {$ref: "#/components/schemas/Seconds"}

    SpeakerEvent:
      type: object
      required: [event, what, speaker]
      properties:
        event: {const: speaker}
        what: {enum: [joined, ready, changed, away, left]}
        speaker: {$ref: "#/components/schemas/Speaker"}
