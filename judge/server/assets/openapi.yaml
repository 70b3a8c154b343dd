openapi: 3.1.0
info:
  title: judge
  version: "1"
  description: >-
    Submit programs and check outputs. Later releases may add keys and routes, and keep these with their meanings.
    A body may have 4 MiB. A student sees only their own submissions, and nothing of hidden tests.
security: [{ token: [] }]

paths:
  /api/v1/problems:
    get:
      operationId: listProblems
      summary: The problems
      responses:
        "200":
          description: In the order of their ids
          content:
            application/json:
              schema:
                type: object
                required: [problems]
                properties:
                  problems: { type: array, items: { $ref: "#/components/schemas/Problem" } }
        default: &error { $ref: "#/components/responses/Error" }

  /api/v1/problems/{id}:
    parameters: &problem [{ name: id, in: path, required: true, schema: { type: string }, example: sokoban }]
    get:
      operationId: getProblem
      summary: One problem, with its statement
      responses:
        "200":
          description: The problem
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/Problem" }]
                required: [statement, samples]
                properties:
                  statement: { type: string, description: "Markdown; that of a package may be LaTeX" }
                  samples:
                    type: array
                    description: Up to three small tests that are not hidden
                    items:
                      type: object
                      properties: { input: &text { type: string }, answer: &maybeText { type: [string, "null"] } }
        default: *error

  /api/v1/problems/{id}/check:
    parameters: *problem
    post:
      operationId: check
      summary: Validate one output at once, as `judge check` does
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [input, output]
              properties: { input: *text, output: *text, answer: *maybeText }
            example: { input: "#####\n#@$.#\n#####\n", output: R }
      responses:
        "200":
          description: The verdict. A malformed input is an error, with status 422.
          content:
            application/json:
              schema:
                type: object
                required: [verdict, score, message, details]
                properties:
                  verdict: { $ref: "#/components/schemas/Verdict" }
                  score: &number { type: number }
                  reference_score: &maybeNumber { type: [number, "null"] }
                  message: *text
                  explanation: *maybeText
                  details: &details { type: object, additionalProperties: { type: integer } }
                  reference: &reference { type: [object, "null"], properties: { message: *text, details: *details } }
        default: *error

  /api/v1/submissions:
    get:
      operationId: listSubmissions
      summary: Submissions, the newest first
      parameters:
        - { name: problem, in: query, schema: *text }
        - { name: user, in: query, schema: *text }
        - { name: verdict, in: query, schema: { $ref: "#/components/schemas/Verdict" } }
        - { name: state, in: query, schema: { $ref: "#/components/schemas/State" } }
        - { name: before, in: query, schema: &id { type: integer, format: int64, minimum: 1 }, description: Only lower ids }
        - { name: limit, in: query, schema: { type: integer, format: int64, minimum: 1, default: 50 }, description: More than 500 counts as 500 }
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [submissions, next]
                properties:
                  submissions: { type: array, items: { $ref: "#/components/schemas/Submission" } }
                  next: { type: [string, "null"], description: The path and query of the next page }
        default: *error
    post:
      operationId: submit
      summary: Submit a program
      parameters:
        - { name: Idempotency-Key, in: header, schema: &key { type: string, minLength: 1, maxLength: 200 }, description: Instead of the body's }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [problem, files]
              properties:
                problem: *text
                files: { $ref: "#/components/schemas/Files" }
                language: { type: [string, "null"], description: Instead of detecting it }
                entry: { type: [string, "null"], description: "The file to start from, if there are several programs" }
                left_out: { type: array, items: *text, description: "Files that there was no room for, to be named in the result" }
                idempotency_key:
                  oneOf: [*key, { type: "null" }]
                  description: With the same key, the same submission is stored only once. Another one gets 409.
            example: { problem: sokoban, files: [{ name: main.py, content: "print('R')\n" }] }
      responses:
        "201":
          description: It is stored on disk, and will get a result
          content: &receipt
            application/json:
              schema: { type: object, required: [id], properties: { id: *id } }
        "200": { description: It was stored before under this key, content: *receipt }
        default: *error

  /api/v1/submissions/{id}:
    parameters: &submission [{ name: id, in: path, required: true, schema: *id, example: 1 }]
    get:
      operationId: getSubmission
      summary: One submission, with its result
      responses:
        "200":
          description: The submission
          content:
            application/json:
              schema:
                allOf: [{ $ref: "#/components/schemas/Submission" }]
                required: [result]
                properties:
                  result: { oneOf: [{ $ref: "#/components/schemas/Result" }, { type: "null" }], description: Null until it is done }
        default: *error

  /api/v1/submissions/{id}/files:
    parameters: *submission
    get:
      operationId: getFiles
      summary: What was submitted
      responses:
        "200":
          description: As it was sent
          content:
            application/json:
              schema:
                type: object
                required: [files]
                properties: { files: { $ref: "#/components/schemas/Files" }, language: *maybeText, entry: *maybeText }
        default: *error

  /api/v1/submissions/{id}/events:
    parameters: *submission
    get:
      operationId: followSubmission
      summary: Progress, as server-sent events
      responses:
        "200":
          description: >-
            `state` has `state`, `ahead` (in the queue) and `tests` (their number, once it has compiled).
            `test` has `name`, `verdict`, `score`, `cpu_ms` and `memory_kib`. `done` has the submission with its
            result, and ends the stream. Each connection starts from the first test, and so does each new attempt.
          content: { text/event-stream: {} }
        default: *error

  /api/v1/submissions/{id}/rejudge:
    parameters: *submission
    post:
      operationId: rejudgeSubmission
      summary: Read its problem again, and judge it again (teachers)
      responses: &rejudged
        "202":
          description: The number that were queued. What is in the queue already does not count.
          content:
            application/json:
              schema:
                type: object
                required: [queued]
                properties:
                  queued: &count { type: integer }
                  warning: { type: string, description: "Only if the problem's test data is stale" }
        default: *error

  /api/v1/problems/{id}/rejudge:
    parameters: *problem
    post:
      operationId: rejudgeProblem
      summary: Read the problem again, and judge its submissions again (teachers)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                verdict: { oneOf: [{ $ref: "#/components/schemas/Verdict" }, { type: "null" }], description: Only those that have it }
      responses: *rejudged

  /api/v1/reload:
    post:
      operationId: reload
      summary: Read all problems again, and any new ones (teachers)
      responses:
        "200":
          description: A problem with a fault stays as it was
          content:
            application/json:
              schema:
                type: object
                required: [problems, faults]
                properties: { problems: &texts { type: array, items: *text }, faults: *texts }
        default: *error

  /api/v1/standings:
    get:
      operationId: getStandings
      summary: Each student's best submission to each problem (teachers)
      parameters: &scope
        - { name: problem, in: query, schema: *text, description: Only this one }
        - { name: until, in: query, schema: { type: string, format: date-time }, description: Later submissions do not count }
      responses:
        "200":
          description: The best first
          content:
            application/json:
              schema:
                type: object
                required: [problems, standings]
                properties:
                  problems: *texts
                  missing_problems: { type: array, items: *text, description: "They have submissions, and are not served" }
                  standings: { type: array, items: { $ref: "#/components/schemas/Placing" } }
        default: *error

  /api/v1/grades.csv:
    get:
      operationId: getGrades
      summary: The same as a sheet (teachers)
      parameters: *scope
      responses:
        "200": { description: A row for each student, content: { text/csv: { schema: *text } } }
        default: *error

  /api/v1/health:
    get:
      operationId: getHealth
      summary: Whether the database answers. It is also at /healthz.
      security: []
      responses:
        "200":
          description: With the number of workers that are alive
          content:
            application/json:
              schema: { type: object, required: [status, workers], properties: { status: { const: ok }, workers: *count } }
        default: *error

  /metrics:
    get:
      operationId: getMetrics
      summary: Figures for Prometheus (teachers)
      responses:
        "200": { description: In its text format, content: { text/plain: { schema: *text } } }
        default: *error

  /api/v1/openapi.json:
    get:
      operationId: getOpenApi
      summary: This document
      security: []
      responses:
        "200": { description: OpenAPI 3.1, content: { application/json: { schema: { type: object } } } }

components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: From `judge token add` }
  responses:
    Error:
      description: Why there is no result. With 429 and 503, Retry-After says when to try again.
      content:
        application/json:
          schema:
            type: object
            required: [error, code]
            properties:
              error: { type: string, description: For people }
              code:
                type: string
                description: >-
                  malformed (400), unauthorized (401), forbidden (403), not_found (404), wrong_method (405),
                  too_slow (408), key_taken (409), too_large (413), refused (422), too_many (429), failed (500),
                  unavailable (503)
  schemas:
    Verdict: { type: string, enum: [AC, PA, WA, TLE, MLE, OLE, RE, CE, JE, SKIP] }
    State: { type: string, enum: [queued, running, done] }
    Limits:
      type: object
      properties: { cpu_ms: *count, wall_ms: *count, memory_kib: *count, output_kib: *count }
    Files:
      type: array
      minItems: 1
      maxItems: 200
      items:
        type: object
        required: [name, content]
        properties:
          name: { type: string, minLength: 1, maxLength: 200, description: "A relative path, with / between its parts" }
          content: *text
          encoding: { type: string, enum: [utf-8, base64], description: "That of the content, which is text unless this says base64" }
    Problem:
      type: object
      required: [id, title, limits, max_score, groups, languages, revision]
      properties:
        id: *text
        title: *text
        limits: { $ref: "#/components/schemas/Limits" }
        max_score: *maybeNumber
        groups:
          type: array
          items:
            type: object
            properties: { name: *text, gate: &flag { type: boolean }, tests: *count, max_score: *maybeNumber }
        languages:
          type: array
          items: { type: object, properties: { id: *text, name: *text, endings: *texts } }
        revision: { type: string, description: A hash of all that it is judged by }
    Submission:
      type: object
      required: [id, user, problem, language, created, state, verdict, score, max_score]
      properties:
        id: *id
        user: *text
        problem: *text
        language: *text
        created: { type: string, format: date-time }
        state: { $ref: "#/components/schemas/State" }
        verdict: &maybeVerdict { oneOf: [{ $ref: "#/components/schemas/Verdict" }, { type: "null" }] }
        score: *maybeNumber
        max_score: *maybeNumber
    Result:
      type: object
      description: The document of `judge run --json`
      required: [format, problem, language, isolation, verdict, score, max_score, reference_score, compile, groups, tests]
      properties:
        format: { const: 1 }
        problem: *text
        language: *text
        isolation: *maybeText
        verdict: { $ref: "#/components/schemas/Verdict" }
        score: *number
        max_score: *maybeNumber
        reference_score: *maybeNumber
        minimizes: *flag
        limits: { $ref: "#/components/schemas/Limits" }
        error: { type: string, description: "Why it is JE, if no test could be run" }
        compile:
          type: object
          properties:
            language_name: *text
            log: *text
            entry: *text
            reason: { type: [string, "null"], description: "Why the entry was chosen, if there were others" }
            left_out: *texts
            harness: *flag
            wall_ms: *number
            cached: *flag
        groups:
          type: array
          items:
            type: object
            properties:
              name: *text
              gate: *flag
              verdict: { $ref: "#/components/schemas/Verdict" }
              score: *number
              max_score: *maybeNumber
              reference_score: *maybeNumber
              tests: *count
        tests:
          type: array
          items:
            type: object
            properties:
              name: *text
              verdict: { $ref: "#/components/schemas/Verdict" }
              score: *number
              max_score: *maybeNumber
              reference_score: *maybeNumber
              hidden: *flag
              cpu_ms: *number
              wall_ms: *number
              memory_kib: *count
              attempts: *count
              message: *text
              explanation: *maybeText
              details: *details
              stderr: *text
              reference: *reference
    Placing:
      type: object
      required: [rank, user, name, total, problems]
      properties:
        rank: &maybeCount { type: [integer, "null"] }
        user: *text
        name: *text
        total: *maybeNumber
        problems:
          type: array
          items:
            type: object
            properties:
              problem: *text
              submission: *maybeCount
              verdict: *maybeVerdict
              score: *maybeNumber
              max_score: *maybeNumber
              points: { type: [number, "null"], description: "What it adds to the total, up to 100" }
              unjudged: { type: integer, description: "Submissions that wait, or that the judge failed on" }
              waiting: { type: integer, description: "Submissions that have a mark, and wait to be judged again" }
              outdated: { type: boolean, description: "The problem has changed since the mark was given" }
