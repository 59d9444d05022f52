openapi: 3.1.0
info:
  title: Tutti control API
  version: 0.1.0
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

  /api/songs:
    get:
      operationId: listSongs
      summary: The library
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
        A session that is playing it plays on.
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
                mode: {$ref: "#/components/schemas/SeatMode"}
                arrangement: {type: string, description: The first if left out.}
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
        With `replaces`, it becomes the files of that uploaded song, whose edits stay.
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
      summary: Import a whole upload into the library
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
            example: {song: Pocket Mirrorball}
      responses:
        "200": {$ref: "#/components/responses/Scheduled"}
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
                layer: {type: string}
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
    hostKey: {type: http, scheme: bearer, description: "The file host-key in the state folder, or TUTTI_HOST_KEY."}

  parameters:
    song: {name: song, in: path, required: true, schema: {$ref: "#/components/schemas/SongId"}}
    layer: {name: layer, in: path, required: true, schema: {type: integer, minimum: 1}}
    upload: {name: upload, in: path, required: true, schema: {$ref: "#/components/schemas/SongId"}}
    session: {name: session, in: path, required: true, schema: {$ref: "#/components/schemas/SessionName"}}
    speaker: {name: speaker, in: path, required: true, schema: {$ref: "#/components/schemas/SpeakerId"}}

  responses:
    Session:
      description: The session as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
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
      description: The session is the default one, or has speakers.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooMany:
      description: Too many wrong keys, changes at once, or event streams. Try again shortly.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string, minLength: 1, description: One line that names the cause.}
    SessionName: {type: string, pattern: "^[A-Za-z0-9_-]{1,32}$", description: Letter case does not matter.}
    SpeakerId: {type: string, pattern: "^[0-9a-f]{12}$"}
    SpeakerName: {type: string, minLength: 1, maxLength: 64, description: Up to 64 bytes with no control characters.}
    SongId: {type: string, pattern: "^[0-9a-f]{32}$"}
    SeatMode: {enum: [build-up, spread], description: "One layer to a speaker, or all layers shared out."}
    Level: {type: number, minimum: 0, maximum: 100}
    Trim: {type: number, minimum: -1000, maximum: 1000, description: Milliseconds later; earlier if negative.}
    Seconds: {type: number, minimum: 0}
    Tempo: {type: [number, "null"], exclusiveMinimum: 0, description: Beats a minute; null for no tempo.}
    Names: {type: array, items: {type: string}}

    Server:
      type: object
      required: [version, url, other_urls]
      properties:
        version: {type: string}
        url: {type: string, description: The address that phones are given.}
        other_urls: {type: array, items: {type: string}, description: "The machine's other addresses, best first."}

    Import:
      type: object
      required: [number, state]
      properties:
        number: {type: integer, description: How many imports have begun since the server started.}
        state: {enum: [none, running, done, failed]}
        stage: {enum: [unpacking, reading, encoding]}
        share: {type: number, minimum: 0, maximum: 1, description: Of the stage.}
        seconds_left: {type: [number, "null"], description: In the stage.}
        song: {$ref: "#/components/schemas/SongId"}
        cause: {type: string, description: Of a failure.}

    SongReport:
      type: object
      description: What `tutti check --json` prints, with `id`, `uploaded` and `edits`.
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
        gain_db: {type: number}
        guesses: {type: array, items: {type: string}}
        skipped: {type: array, items: {type: object, properties: {file: {type: string}, reason: {type: string}}}}
        layout: {type: [object, "null"], description: Its layers and arrangements as in song.json; null if it is packed.}
        uploaded: {type: boolean}
        edits: {type: object}

    Song:
      type: object
      required: [id, title, bpm, layers, arrangements]
      properties:
        id: {$ref: "#/components/schemas/SongId"}
        title: {type: string}
        bpm: {$ref: "#/components/schemas/Tempo"}
        layers: {$ref: "#/components/schemas/Names"}
        arrangements: {$ref: "#/components/schemas/Names"}

    Session:
      type: object
      required: [session, playing, song, song_id, bpm, arrangement, position, pending, arrangements, layers, mix,
                 mode, volume, muted, locked, look_ahead_ms, speaker_count, join_url]
      properties:
        session: {$ref: "#/components/schemas/SessionName"}
        playing: {type: boolean}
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
        song_id: {$ref: "#/components/schemas/SongId", description: Of the pending song if there is one.}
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
        join_url: {type: string}
        speakers:
          type: array
          description: In seat order. Only from getSession.
          items: {$ref: "#/components/schemas/Speaker"}
        in_seconds:
          $ref: "#/components/schemas/Seconds"
          description: Only from play, stop, switchArrangement and chooseSong.
        event: {const: session, description: Only in an event.}

    Speaker:
      type: object
      required: [id, name, kind, seat, layers, state, unsure, twin, underruns, clock, volume, muted, trim_ms]
      properties:
        id: {$ref: "#/components/schemas/SpeakerId"}
        name: {$ref: "#/components/schemas/SpeakerName"}
        kind: {enum: [phone, native]}
        seat: {type: integer, minimum: 1}
        layers: {$ref: "#/components/schemas/Names"}
        state: {enum: [joining, ready, away], description: One that is away keeps its seat for 10 s.}
        unsure: {type: boolean, description: Its clock error may be large enough to hear.}
        twin: {type: boolean, description: It shared an identity with another speaker.}
        underruns: {type: integer, minimum: 0}
        clock:
          type: [object, "null"]
          description: The speaker's own report; null until it has made one.
          required: [best_offset_us, best_round_trip_us, offset_us, drift_ppm, uncertainty_us]
          properties:
            best_offset_us: {type: number, description: From the quickest probe of its latest burst.}
            best_round_trip_us: {type: number, description: Of the same probe.}
            offset_us: {type: number, description: From its fit to the server's clock.}
            drift_ppm: {type: number}
            uncertainty_us: {type: number, description: Its clock error stays below this 19 times in 20.}
        volume: {$ref: "#/components/schemas/Level"}
        muted: {type: boolean}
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
