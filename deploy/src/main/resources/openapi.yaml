openapi: 3.1.0
info:
  title: Tidecube
  version: 0.1.0
  summary: Streaming cubes over Kafka, queried with PostgreSQL's SQL
  description: |
    An argument can go in the JSON body or in the query string, unless the body is a file, and an unknown one is refused.
    Calls on users and sessions take theirs in the body alone.
    Numbers have all their digits, which may be more than a double holds.
    A server without users asks for no credentials. A call is for operators unless it has `x-readers: true`.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{basic: []}, {token: []}]

paths:
  /api/sql:
    post:
      tags: [Queries]
      operationId: query
      summary: Run a query. Closing the connection cancels it
      x-readers: true
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sql]
              properties:
                sql: {type: string}
                params: {type: array, items: {}, description: "The values of $1, $2 and so on"}
                zone: {type: string, description: A name or an offset. By default the cube's}
                cache: {type: boolean, default: true}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/queries:
    get:
      tags: [Queries]
      operationId: listQueries
      summary: List the queries in progress. A reader sees their own
      x-readers: true
      responses:
        "200":
          description: The queries
          content:
            application/json:
              schema:
                type: object
                properties:
                  queries:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: integer}
                        user: {type: string}
                        state: {type: string, enum: [waiting, running]}
                        elapsed_ms: {type: integer}
                        sql: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/queries/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      tags: [Queries]
      operationId: killQuery
      summary: Kill a query
      x-readers: true
      responses: {"200": {$ref: "#/components/responses/Change"}, default: {$ref: "#/components/responses/Error"}}

  /api/cubes:
    get:
      tags: [Cubes]
      operationId: listCubes
      summary: List the cubes, each with its status and columns
      x-readers: true
      responses:
        "200":
          description: The cubes
          content:
            application/json:
              schema:
                type: object
                properties:
                  time: {type: string, format: date-time, description: The server's clock}
                  cubes: {type: array, items: {$ref: "#/components/schemas/Status"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Cubes]
      operationId: applyCube
      summary: Create or change the cube that the file names. A dry run validates it
      parameters: [{$ref: "#/components/parameters/dry_run"}, {$ref: "#/components/parameters/force"}]
      requestBody: {$ref: "#/components/requestBodies/Definition"}
      responses: {"200": {$ref: "#/components/responses/Applied"}, default: {$ref: "#/components/responses/Error"}}
  /api/cubes/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Cubes]
      operationId: getCube
      summary: Get the cube file
      x-readers: true
      parameters: [{name: format, in: query, schema: {type: string, enum: [json, yaml], default: json}}]
      responses:
        "200":
          description: The cube file
          content: {application/json: {schema: {type: object}}, application/yaml: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [Cubes]
      operationId: putCube
      summary: Create or change a cube. A dry run validates it
      parameters: [{$ref: "#/components/parameters/dry_run"}, {$ref: "#/components/parameters/force"}]
      requestBody: {$ref: "#/components/requestBodies/Definition"}
      responses: {"200": {$ref: "#/components/responses/Applied"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      tags: [Cubes]
      operationId: dropCube
      summary: Drop a cube and its data
      responses: {"200": {$ref: "#/components/responses/Change"}, default: {$ref: "#/components/responses/Error"}}
  /api/cubes/{name}/status:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Cubes]
      operationId: getStatus
      summary: Get the state and the counts
      x-readers: true
      responses: {"200": {$ref: "#/components/responses/Status"}, default: {$ref: "#/components/responses/Error"}}
  /api/cubes/{name}/samples:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Queries]
      operationId: listSamples
      summary: Get sample queries, made from the cube's measures and dimensions
      x-readers: true
      responses:
        "200":
          description: The queries
          content:
            application/json:
              schema:
                type: object
                properties:
                  samples: {type: array, items: {type: object, properties: {title: {type: string}, sql: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/segments:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Cubes]
      operationId: listSegments
      summary: List the current segments
      parameters: [{name: cuboids, in: query, description: Whether to list each one's cuboids, schema: {type: boolean, default: true}}]
      responses:
        "200":
          description: The segments
          content:
            application/json:
              schema:
                type: object
                properties:
                  zone: {type: string}
                  segments: {type: array, items: {$ref: "#/components/schemas/Segment"}}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/cuboids:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Cubes]
      operationId: listCuboids
      summary: List the stored cuboids, with their size and hits
      responses:
        "200":
          description: The cuboids, the roots first
          content:
            application/json:
              schema: {type: object, properties: {cuboids: {type: array, items: {$ref: "#/components/schemas/Cuboid"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/rejects:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Cubes]
      operationId: listRejects
      summary: List rejected records, newest first. Only an empty page is the last
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
        - {name: before, in: query, description: The last number of the page before, schema: {type: integer}}
      responses:
        "200":
          description: A page of rejects
          content:
            application/json:
              schema: {type: object, properties: {rejects: {type: array, items: {$ref: "#/components/schemas/Reject"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/ledger:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      tags: [Cubes]
      operationId: getLedger
      summary: Account for the difference between accepted records and stored events
      responses:
        "200":
          description: The ledger
          content:
            application/json:
              schema:
                type: object
                properties:
                  accepted: {type: integer}
                  events: {type: integer}
                  entries:
                    type: array
                    items:
                      type: object
                      properties:
                        at: {type: string, format: date-time}
                        kind: {type: string}
                        from: {$ref: "#/components/schemas/Time"}
                        to: {$ref: "#/components/schemas/Time"}
                        removed: {type: integer}
                        added: {type: integer}
                        change: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/pause:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Cubes]
      operationId: pauseCube
      summary: Stop ingestion
      responses: {"200": {$ref: "#/components/responses/Status"}, default: {$ref: "#/components/responses/Error"}}
  /api/cubes/{name}/resume:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Cubes]
      operationId: resumeCube
      summary: Restart ingestion
      parameters: [{name: accept_gap, in: query, description: Go on past offsets that Kafka has lost, schema: {type: boolean}}]
      responses: {"200": {$ref: "#/components/responses/Status"}, default: {$ref: "#/components/responses/Error"}}
  /api/topics:
    get:
      tags: [Cubes]
      operationId: listTopics
      summary: List the brokers' topics
      responses:
        "200":
          description: Their names
          content: {application/json: {schema: {type: object, properties: {topics: {$ref: "#/components/schemas/Texts"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/topics/{topic}/proposal:
    parameters: [{name: topic, in: path, required: true, schema: {type: string}}]
    post:
      tags: [Cubes]
      operationId: proposeCube
      summary: Propose a cube file from the topic's latest events
      parameters: [{name: time_format, in: query, schema: {type: string}}]
      responses:
        "200":
          description: The file, in YAML
          content: {application/json: {schema: {type: object, properties: {cube_file: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/cubes/{name}/compact:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Jobs]
      operationId: compact
      summary: Merge up to a level now, open periods too
      parameters:
        - {name: level, in: query, schema: {type: string, enum: [day, week, month, year], default: month}}
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "202": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/optimize:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Jobs]
      operationId: optimize
      summary: Plan the cuboids again and build them. A dry run gives the plan
      parameters: [{$ref: "#/components/parameters/dry_run"}, {$ref: "#/components/parameters/wait"}]
      responses:
        "200":
          description: The job that has ended, or the plan
          content:
            application/json:
              schema: {anyOf: [{$ref: "#/components/schemas/Job"}, {$ref: "#/components/schemas/Plan"}]}
        "202": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/backfill:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Jobs]
      operationId: backfill
      summary: Add history from the files in the body
      parameters:
        - {name: append, in: query, description: Load even where the cube has events, schema: {type: boolean}}
        - {name: replace, in: query, description: Make it a refresh of the range, schema: {type: boolean}}
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/reading"
      requestBody: {$ref: "#/components/requestBodies/Files"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "202": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/refresh:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Jobs]
      operationId: refresh
      summary: Replace a range of time, from raw events, Kafka or the files in the body
      parameters:
        - {name: source, in: query, schema: {type: string, enum: [raw, kafka, files]}}
        - {name: where, in: query, description: A SQL condition on the events to keep, schema: {type: string}}
        - {name: empty, in: query, description: Allow the range to end up empty, schema: {type: boolean}}
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/dry_run"
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/reading"
      requestBody: {$ref: "#/components/requestBodies/Files"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "202": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/cubes/{name}/rejects/replay:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Jobs]
      operationId: replayRejects
      summary: Ingest the rejects that now fit
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "202": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/jobs:
    get:
      tags: [Jobs]
      operationId: listJobs
      summary: List recent jobs, newest first
      responses:
        "200":
          description: The jobs
          content:
            application/json:
              schema: {type: object, properties: {jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      tags: [Jobs]
      operationId: getJob
      summary: Get a job
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}
  /api/jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      tags: [Jobs]
      operationId: cancelJob
      summary: Cancel a job. What it has committed stays
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/lookups:
    get:
      tags: [Lookups]
      operationId: listLookups
      summary: List the lookups
      x-readers: true
      responses:
        "200":
          description: The lookups
          content:
            application/json:
              schema: {type: object, properties: {lookups: {type: array, items: {$ref: "#/components/schemas/Lookup"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Lookups]
      operationId: applyLookup
      summary: Create or change the lookup that the file names
      requestBody: {$ref: "#/components/requestBodies/Definition"}
      responses: {"200": {$ref: "#/components/responses/Lookup"}, default: {$ref: "#/components/responses/Error"}}
  /api/lookups/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get: {tags: [Lookups], operationId: getLookup, summary: Get a lookup, x-readers: true, responses: {"200": {$ref: "#/components/responses/Lookup"}, default: {$ref: "#/components/responses/Error"}}}
    put:
      tags: [Lookups]
      operationId: putLookup
      summary: Create or change a lookup
      requestBody: {$ref: "#/components/requestBodies/Definition"}
      responses: {"200": {$ref: "#/components/responses/Lookup"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      tags: [Lookups]
      operationId: dropLookup
      summary: Drop a lookup, unless a cube has a column from it
      responses: {"200": {$ref: "#/components/responses/Change"}, default: {$ref: "#/components/responses/Error"}}
  /api/lookups/{name}/rows:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/reading"}]
    put:
      tags: [Lookups]
      operationId: putLookupRows
      summary: Replace all rows
      requestBody: {$ref: "#/components/requestBodies/Files"}
      responses: {"200": {$ref: "#/components/responses/Lookup"}, default: {$ref: "#/components/responses/Error"}}
    post:
      tags: [Lookups]
      operationId: postLookupRows
      summary: Replace all rows
      requestBody: {$ref: "#/components/requestBodies/Files"}
      responses: {"200": {$ref: "#/components/responses/Lookup"}, default: {$ref: "#/components/responses/Error"}}

  /api/session:
    get:
      tags: [Users]
      operationId: getSession
      summary: Say who the caller is
      x-readers: true
      responses: {"200": {$ref: "#/components/responses/Session"}, default: {$ref: "#/components/responses/Error"}}
    post:
      tags: [Users]
      operationId: startSession
      summary: Trade a password for a token that lasts 12 hours
      x-readers: true
      security: [{basic: []}]
      responses: {"200": {$ref: "#/components/responses/Session"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      tags: [Users]
      operationId: endSession
      summary: End the session whose token this call carries
      x-readers: true
      responses: {"200": {$ref: "#/components/responses/Object"}, default: {$ref: "#/components/responses/Error"}}
  /api/users:
    get:
      tags: [Users]
      operationId: listUsers
      summary: List the users
      responses:
        "200":
          description: The users
          content:
            application/json:
              schema: {type: object, properties: {users: {type: array, items: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Users]
      operationId: addUser
      summary: Add a user
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, password]
              properties:
                name: {type: string}
                password: {type: string, format: password}
                role: {$ref: "#/components/schemas/Role"}
      responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}
  /api/users/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    delete:
      tags: [Users]
      operationId: removeUser
      summary: Remove a user
      responses: {"200": {$ref: "#/components/responses/Change"}, default: {$ref: "#/components/responses/Error"}}
  /api/users/{name}/password:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Users]
      operationId: setPassword
      summary: Set a password, which ends the user's sessions
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [password], properties: {password: {type: string, format: password}}}
      responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}
  /api/users/{name}/role:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Users]
      operationId: setRole
      summary: Set a role
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [role], properties: {role: {$ref: "#/components/schemas/Role"}}}
      responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}
  /api/users/{name}/grants:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Users]
      operationId: grant
      summary: Grant a cube or a lookup, or * for all
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [cube], properties: {cube: {type: string}}}}}
      responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}
  /api/users/{name}/grants/{cube}:
    parameters: [{$ref: "#/components/parameters/name"}, {name: cube, in: path, required: true, schema: {type: string}}]
    delete: {tags: [Users], operationId: revoke, summary: "Revoke a grant, or * for every one", responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}}
  /api/users/{name}/tokens:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      tags: [Users]
      operationId: addToken
      summary: Make a token, which is shown this once
      responses:
        "200":
          description: The token
          content: {application/json: {schema: {type: object, properties: {id: {type: string}, token: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/users/{name}/tokens/{id}:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/id"}]
    delete: {tags: [Users], operationId: revokeToken, summary: Revoke a token, responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}}

  /:
    get:
      tags: [Server]
      operationId: getConsole
      summary: The web console
      x-readers: true
      security: []
      responses: {"200": {description: Its page, content: {text/html: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Error"}}
  /console/{file}:
    parameters: [{name: file, in: path, required: true, schema: {type: string}}]
    get:
      tags: [Server]
      operationId: getConsoleFile
      summary: A script, style sheet or image of the console
      x-readers: true
      security: []
      responses: {"200": {description: The file}, default: {$ref: "#/components/responses/Error"}}
  /api:
    get:
      tags: [Server]
      operationId: listCalls
      summary: List the calls that this server has
      x-readers: true
      responses:
        "200":
          description: The calls
          content:
            application/json:
              schema:
                type: object
                properties:
                  openapi: {type: string, description: The path of this description}
                  calls:
                    type: array
                    items: {type: object, properties: {method: {type: string}, path: {type: string}, readers: {type: boolean}}}
        default: {$ref: "#/components/responses/Error"}
  /api/openapi.yaml:
    get:
      tags: [Server]
      operationId: getOpenApi
      summary: This description
      x-readers: true
      responses: {"200": {description: OpenAPI 3.1, content: {application/yaml: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Error"}}
  /api/verify:
    post:
      tags: [Server]
      operationId: verify
      summary: Check every stored file, the catalog, and each cube's totals and counters
      parameters:
        - {name: cube, in: query, description: A cube or a lookup. Without it all are checked, schema: {type: string}}
        - {name: quick, in: query, description: Check the checksums but not the totals, schema: {type: boolean}}
      responses:
        "200":
          description: What was checked, and what is wrong
          content:
            application/json:
              schema:
                type: object
                properties:
                  ok: {type: boolean}
                  files: {type: integer}
                  bytes: {type: integer}
                  tables:
                    type: array
                    items:
                      type: object
                      properties: {name: {type: string}, files: {type: integer}, bytes: {type: integer}, events: {type: integer}}
                  findings:
                    type: array
                    items:
                      type: object
                      properties: {table: {type: string}, file: {type: [string, "null"]}, problem: {type: string}, remedy: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/backup:
    post:
      tags: [Server]
      operationId: backUp
      summary: Download a backup of the whole store
      responses:
        "200": {description: A zip file. A failure midway cuts the connection, content: {application/zip: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/server:
    get:
      tags: [Server]
      operationId: getServer
      summary: Name the brokers that cubes read
      responses:
        "200":
          description: The server's settings
          content: {application/json: {schema: {type: object, properties: {kafka: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}
  /health:
    get:
      tags: [Server]
      operationId: getHealth
      summary: Answer 200 once ready, and 503 before
      x-readers: true
      security: []
      responses: {"200": {$ref: "#/components/responses/Object"}, default: {$ref: "#/components/responses/Error"}}
  /metrics:
    get:
      tags: [Server]
      operationId: getMetrics
      summary: Get the meters
      x-readers: true
      responses: {"200": {description: Prometheus text, content: {text/plain: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Error"}}

  /kylin/api/user/authentication:
    get: {tags: [Kylin], operationId: kylinGetUser, summary: Check credentials, x-readers: true, responses: {default: {$ref: "#/components/responses/Kylin"}}}
    post: {tags: [Kylin], operationId: kylinPostUser, summary: Check credentials, x-readers: true, responses: {default: {$ref: "#/components/responses/Kylin"}}}
  /kylin/api/tables_and_columns:
    get: {tags: [Kylin], operationId: kylinListTables, summary: List tables and columns, x-readers: true, responses: {default: {$ref: "#/components/responses/Kylin"}}}
  /kylin/api/query:
    post:
      tags: [Kylin]
      operationId: kylinQuery
      summary: Run a query
      x-readers: true
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [sql], properties: {sql: {type: string}}}}}
      responses: {default: {$ref: "#/components/responses/Kylin"}}

components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    token: {type: http, scheme: bearer}

  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    from: {name: from, in: query, description: "A time, in the cube's zone unless it has an offset", schema: {type: string}}
    to: {name: to, in: query, description: "A time, which is itself left out", schema: {type: string}}
    wait: {name: wait, in: query, description: Answer when the job has ended, schema: {type: boolean}}
    dry_run: {name: dry_run, in: query, description: "Say what would happen, and change nothing", schema: {type: boolean}}
    force: {name: force, in: query, description: Accept changes that destroy data, schema: {type: boolean}}
    reading:
      name: reading
      in: query
      description: How to read a file. Each key is an argument of its own
      style: form
      explode: true
      schema:
        type: object
        properties:
          name: {type: string, description: "The file's name. Without it, a backfill's body is a tar archive"}
          format: {type: string, enum: [json, csv], description: Parquet is recognized by itself}
          encoding: {type: string}
          separator: {type: string}
          header_line: {type: integer}
          "null": {type: string, description: The text that stands for NULL}
          decimal_comma: {type: boolean}
          bytes: {type: integer, description: "The body's length, roughly, for the progress of a chunked upload"}
          check: {type: boolean, description: Only check the arguments}

  requestBodies:
    Definition:
      description: The file, in YAML or JSON
      required: true
      content: {application/yaml: {schema: {type: string}}, application/json: {schema: {type: object}}}
    Files:
      description: CSV, JSON or Parquet
      content: {application/octet-stream: {}, application/x-tar: {}, text/csv: {}}

  responses:
    Error:
      description: A failure
      content: {application/json: {schema: {type: object, properties: {error: {$ref: "#/components/schemas/Error"}}}}}
    Object: {description: Done, content: {application/json: {schema: {type: object}}}}
    Kylin: {description: As Apache Kylin answers, content: {application/json: {}}}
    Change:
      description: What was done
      content:
        application/json:
          schema: {type: object, properties: {name: {type: string}, id: {type: integer}, change: {type: string}}}
    Status: {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
    Job: {description: The job, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
    Lookup: {description: The lookup, content: {application/json: {schema: {$ref: "#/components/schemas/Lookup"}}}}
    User: {description: The user, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
    Applied: {description: What changed, content: {application/json: {schema: {$ref: "#/components/schemas/Applied"}}}}
    Session:
      description: The caller
      content:
        application/json:
          schema:
            type: object
            properties:
              name: {type: string}
              role: {$ref: "#/components/schemas/Role"}
              open: {type: boolean, description: Whether the server has no users}
              token: {type: string, description: Only of a session that has just started}

  schemas:
    Texts: {type: array, items: {type: string}}
    Time: {type: [string, "null"], format: date-time}
    Counts: {type: object, additionalProperties: {type: integer}}
    Role: {type: string, enum: [reader, operator]}
    Error:
      type: [object, "null"]
      properties: {code: {type: string}, message: {type: string, description: The cause and the remedy}}
    Answer:
      type: object
      properties:
        columns: {type: array, items: {type: object, properties: {name: {type: string}, type: {type: string}}}}
        rows: {type: array, items: {type: array, items: {}}}
        exact: {type: boolean, description: False when a sketch or an unproven top-N was used}
        bounds: {type: array, items: {type: object, properties: {key: {}, at_least: {}, at_most: {}}}}
        warnings: {$ref: "#/components/schemas/Texts"}
        stats:
          type: object
          properties:
            elapsed_ms: {type: number}
            rows_scanned: {type: integer}
            cached: {type: boolean}
            routes:
              type: array
              items:
                type: object
                properties:
                  cube: {type: string}
                  cuboid: {$ref: "#/components/schemas/Cuboid"}
                  levels: {$ref: "#/components/schemas/Counts"}
                  rows: {type: integer}
                  reason: {type: string}
    Status:
      type: object
      properties:
        name: {type: string}
        topic: {type: [string, "null"]}
        format: {type: string}
        state: {type: string, enum: [running, waiting, degraded, paused, failed]}
        error: {type: [string, "null"]}
        accepted: {type: integer}
        rejected: {type: integer}
        tombstones: {type: integer}
        filtered: {type: integer}
        past_retention: {type: integer}
        lag: {type: [integer, "null"], description: Records yet to be committed}
        lag_seconds: {type: [number, "null"], description: How long the oldest of them has waited}
        last_commit: {$ref: "#/components/schemas/Time"}
        bytes: {type: integer}
        unmatched: {$ref: "#/components/schemas/Counts"}
        segments: {$ref: "#/components/schemas/Counts"}
        offsets: {$ref: "#/components/schemas/Counts"}
        rejects_by_reason: {$ref: "#/components/schemas/Counts"}
        null_rates: {type: object, additionalProperties: {type: number}}
        gaps:
          type: array
          items:
            type: object
            properties:
              partition: {type: integer}
              from: {type: integer}
              to: {type: integer}
              reason: {type: string}
              accepted_at: {$ref: "#/components/schemas/Time"}
        columns:
          description: Only in the list of cubes
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              type: {type: string}
              uses: {type: array, items: {type: string}, description: "time, dimension, or the kinds of its measures"}
              path: {$ref: "#/components/schemas/Texts"}
    Applied:
      type: object
      properties:
        name: {type: string}
        topic: {type: [string, "null"]}
        change: {type: string, enum: [created, updated, unchanged, restarted]}
        version: {type: integer}
        dry_run: {type: boolean}
        changes: {$ref: "#/components/schemas/Texts"}
        losses: {$ref: "#/components/schemas/Texts"}
        rebuilds: {type: array, items: {type: object, properties: {from: {$ref: "#/components/schemas/Time"}, to: {$ref: "#/components/schemas/Time"}, source: {type: string}, job: {type: [string, "null"]}}}}
        missing: {type: array, items: {type: object, properties: {from: {$ref: "#/components/schemas/Time"}, to: {$ref: "#/components/schemas/Time"}, reason: {type: string}}}}
    Segment:
      type: object
      properties:
        id: {type: string}
        level: {type: string, enum: [live, day, week, month, year]}
        min_time: {$ref: "#/components/schemas/Time"}
        max_time: {$ref: "#/components/schemas/Time"}
        end_time: {type: [string, "null"], format: date-time, description: The end of the grain that starts at max_time}
        events: {type: integer}
        bytes: {type: integer}
        cuboids: {type: array, items: {$ref: "#/components/schemas/Cuboid"}}
    Cuboid:
      type: object
      properties:
        time: {type: string}
        dimensions: {$ref: "#/components/schemas/Texts"}
        measures: {$ref: "#/components/schemas/Texts"}
        rows: {type: integer}
        bytes: {type: integer}
        file: {type: string, description: Only in a segment}
        helps: {type: array, items: {type: string}, description: Only in a plan}
        role: {type: string, enum: [root, raw, derived], description: Only in the list of cuboids}
        segments: {type: integer, description: Only in the list of cuboids}
        hits: {type: integer, description: "Only in the list of cuboids: the recorded reads for which it is now the main source"}
    Plan:
      type: object
      properties:
        budget_bytes: {type: integer}
        bytes: {type: integer}
        cuboids: {type: array, items: {$ref: "#/components/schemas/Cuboid"}}
    Reject:
      type: object
      properties:
        number: {type: integer}
        time: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
        partition: {type: integer}
        offset: {type: integer}
        file: {type: string}
        line: {type: integer}
        key: {type: [string, "null"]}
        key_base64: {type: string}
        record: {type: [string, "null"]}
        record_base64: {type: string}
    Job:
      type: object
      properties:
        id: {type: string}
        cube: {type: string}
        kind: {type: string}
        state: {type: string, enum: [queued, running, succeeded, failed, cancelled]}
        progress: {type: number, minimum: 0, maximum: 1}
        created: {$ref: "#/components/schemas/Time"}
        ended: {$ref: "#/components/schemas/Time"}
        result: {type: [object, "null"]}
        error: {$ref: "#/components/schemas/Error"}
    Lookup:
      type: object
      properties:
        name: {type: string}
        key: {$ref: "#/components/schemas/Texts"}
        columns: {type: object, additionalProperties: {type: string}}
        version: {type: integer}
        rows: {type: integer}
        loaded: {$ref: "#/components/schemas/Time"}
        pending: {type: [object, "null"]}
        change: {type: string}
        notes: {$ref: "#/components/schemas/Texts"}
    User:
      type: object
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        cubes: {$ref: "#/components/schemas/Texts"}
        tokens: {type: array, items: {type: object, properties: {id: {type: string}, created: {$ref: "#/components/schemas/Time"}}}}
