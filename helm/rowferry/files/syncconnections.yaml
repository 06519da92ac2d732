# Generated from SyncConnection.java by: ./mvnw -pl crds test -Dcrds.update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: syncconnections.rowferry.io
spec:
  group: rowferry.io
  names:
    kind: SyncConnection
    categories:
    - rowferry
    plural: syncconnections
    shortNames:
    - sconn
    singular: syncconnection
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      priority: 0
      type: string
    - jsonPath: .spec.host
      name: Host
      priority: 0
      type: string
    - jsonPath: .spec.database
      name: Database
      priority: 0
      type: string
    - jsonPath: .spec.access
      name: Access
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: Ready
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Connected\")].reason"
      name: Login
      priority: 0
      type: string
    - jsonPath: .status.permits.inUse
      name: In Use
      priority: 0
      type: integer
    - jsonPath: .status.pausedUntil
      name: Paused Until
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A place that holds data, and how to log in to it."
        properties:
          spec:
            properties:
              access:
                description: "ReadOnly (default) or ReadWrite. A target needs ReadWrite, so swapping source and target by mistake destroys nothing."
                enum:
                - ReadOnly
                - ReadWrite
                type: string
              catalog:
                description: "For iceberg: the catalog that knows the tables. credentials and tls are for it."
                properties:
                  name:
                    description: "For Jdbc: the name under which other engines know the catalog. Default: the only one that the database has, or in a new one `rowferry`."
                    type: string
                  type:
                    description: "Rest, or Jdbc for a catalog in PostgreSQL, MySQL or SQLite."
                    enum:
                    - Jdbc
                    - Rest
                    type: string
                  uri:
                    description: "For Rest, the server's URL. For Jdbc, jdbc:postgresql://HOST:PORT/DATABASE, the same with mysql, or jdbc:sqlite:PATH, without settings."
                    type: string
                  warehouse:
                    description: "For Rest, the warehouse that the server is asked for. For Jdbc, where new tables go: a location in the storage, or a folder below its root. Default: the root."
                    type: string
                type: object
              credentials:
                description: The Secret that holds the login.
                properties:
                  passwordKey:
                    description: The key that holds the password. Default `password`.
                    type: string
                  privateKeyKey:
                    description: "For sftp, in place of a password: the key that holds a private key without a passphrase."
                    type: string
                  secretName:
                    description: A Secret in this namespace. Only the two named keys ever reach a pod.
                    type: string
                  usernameKey:
                    description: The key that holds the user's name. Default `username`.
                    type: string
                type: object
                required:
                - secretName
              database:
                description: "The database's name. For sqlite, duckdb, h2, hsqldb and derby, the file's path."
                type: string
              driverClass:
                description: "For type jdbc: the driver's class, in a jar that the administrator has supplied."
                type: string
              endpoint:
                description: "For s3 and cos: the server's URL, without the bucket. Default: that of AWS or Tencent Cloud in the region."
                type: string
              host:
                description: "The server's host name or address, without a port or a scheme. Not for a database in a file."
                type: string
              hostKey:
                description: "For sftp: the server's public keys, one a line, as ssh-keyscan prints them. Any other key is refused."
                type: string
              maskKey:
                description: The Secret that holds the key with which columns.mask hashes the values that are read here.
                properties:
                  key:
                    description: "The Secret's key that holds a long, random text. Default `mask-key`."
                    type: string
                  secretName:
                    description: A Secret in this namespace. Only the named key ever reaches a pod.
                    type: string
                type: object
              maxConnections:
                description: The most connections that all runs together may hold. Runs queue for them. Default 16.
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              pathStyle:
                description: "For s3 and cos: whether the bucket is named in the URL's path and not in its host, as most private servers want. Default false."
                type: boolean
              port:
                description: "The server's port. Default: the type's usual one."
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              properties:
                additionalProperties:
                  type: string
                description: "Driver settings, from an allowlist for each type. Quote numbers and booleans."
                type: object
              region:
                description: "For s3 and cos: the bucket's region. With an endpoint, s3 defaults to us-east-1."
                type: string
              root:
                description: "For files: the folder that no path may leave. For s3 and cos, `bucket` or `bucket/prefix`."
                type: string
              saslMechanism:
                description: "For kafka, with credentials: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512."
                enum:
                - PLAIN
                - SCRAM-SHA-256
                - SCRAM-SHA-512
                type: string
              storage:
                description: "For iceberg: the SyncConnection, of type s3, cos, hdfs or file, whose root holds the tables' files."
                type: string
              timeZone:
                description: The IANA zone in which a timestamp without a zone is read where an instant is needed. Default UTC.
                type: string
              tls:
                description: "How the connection is encrypted. Default: TLS, with the certificate and the host name verified."
                properties:
                  ca:
                    description: "The certificates to trust, in PEM. Default: the public authorities that Java trusts."
                    properties:
                      configMapName:
                        description: A ConfigMap in this namespace. Give this or secretName.
                        type: string
                      key:
                        description: The key that holds the certificates. Default `ca.crt`.
                        type: string
                      secretName:
                        description: A Secret in this namespace. Give this or configMapName.
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - rule: "(has(self.secretName) ? 1 : 0) + (has(self.configMapName) ? 1 : 0) == 1"
                      message: "give exactly one of secretName, configMapName"
                  mode:
                    description: "VerifyFull (default) checks the certificate and the host name, VerifyCA the certificate alone. Require encrypts and checks nothing. Disable sends everything in the clear."
                    enum:
                    - Disable
                    - Require
                    - VerifyCA
                    - VerifyFull
                    type: string
                type: object
              type:
                description: The kind of place; docs/reference/databases.md says what each database supports. `mysql` covers MariaDB too.
                enum:
                - clickhouse
                - cockroachdb
                - cos
                - dameng
                - db2
                - derby
                - dlc
                - doris
                - duckdb
                - elasticsearch
                - file
                - firebird
                - ftp
                - gbase8a
                - greenplum
                - h2
                - hana
                - hdfs
                - hive
                - hsqldb
                - iceberg
                - jdbc
                - kafka
                - kingbase
                - mysql
                - oceanbase
                - opengauss
                - oracle
                - polardbx
                - postgresql
                - redshift
                - s3
                - sftp
                - snowflake
                - sqlite
                - sqlserver
                - starrocks
                - sybase
                - tdsql
                - teradata
                - tidb
                - timescaledb
                - trino
                - vertica
                - yugabytedb
                type: string
              url:
                description: "For type jdbc: the JDBC URL, with its TLS settings and without the login."
                type: string
              zeroDates:
                description: "What becomes of MySQL's 0000-00-00 where the target cannot hold it: Reject (default) or AsNull."
                enum:
                - AsNull
                - Reject
                type: string
            type: object
            description: What you ask for.
            required:
            - type
          status:
            properties:
              conditions:
                description: "Ready says that the spec is valid. Connected says how the latest login of a run or a planning pod went, since the operator itself never connects."
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and the remedy.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      type: integer
                    reason:
                      description: "The cause, in one word."
                      type: string
                    status:
                      description: "True, False or Unknown."
                      type: string
                    type:
                      description: "Ready: the spec is in force. Reconciling: it is on its way. Stalled: it needs your help. Synced: how the latest runs went. Verified: what the latest comparison found."
                      type: string
                  type: object
                type: array
              observedGeneration:
                description: The generation of the spec that this status is about.
                type: integer
              pausedUntil:
                description: "The value of rowferry.io/pause-until, while it holds runs back."
                type: string
              permits:
                description: "The use of maxConnections, sampled every 20 seconds. Use that is over by the next sample is not shown."
                properties:
                  holders:
                    description: "Who holds them: the 20 largest holders."
                    items:
                      properties:
                        job:
                          description: The Job that holds the permits.
                          type: string
                        owner:
                          description: "The task or the batch, as SyncTask/NAME or BatchSyncTask/NAME."
                          type: string
                        permits:
                          description: How many it holds.
                          type: integer
                      type: object
                    type: array
                  inUse:
                    description: The sessions that running pods may have open.
                    type: integer
                  limit:
                    description: The connection's maxConnections.
                    type: integer
                type: object
            type: object
            description: What the operator has seen and done.
            default:
              observedGeneration: -1
        type: object
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
