package io.rowferry.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place that holds data, and how to log in to it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ConnectionSpec(
        @JsonPropertyDescription(
                "The kind of place; docs/reference/databases.md says what each database supports. `mysql` covers MariaDB too.")
        @Nullable
        ConnectionType type,

        @JsonPropertyDescription(
                "The server's host name or address, without a port or a scheme. Not for a database in a file.")
        @Nullable
        String host,

        @JsonPropertyDescription("The server's port. Default: the type's usual one.") @Nullable
        Integer port,

        @JsonPropertyDescription("The database's name. For sqlite, duckdb, h2, hsqldb and derby, the file's path.")
        @Nullable
        String database,

        @JsonPropertyDescription("For type jdbc: the JDBC URL, with its TLS settings and without the login.") @Nullable
        String url,

        @JsonPropertyDescription("For type jdbc: the driver's class, in a jar that the administrator has supplied.")
        @Nullable
        String driverClass,

        @JsonPropertyDescription(
                "For files: the folder that no path may leave. For s3 and cos, `bucket` or `bucket/prefix`.")
        @Nullable
        String root,

        @JsonPropertyDescription(
                "For sftp: the server's public keys, one a line, as ssh-keyscan prints them. Any other key is refused.")
        @Nullable
        String hostKey,

        @JsonPropertyDescription("For s3 and cos: the bucket's region. With an endpoint, s3 defaults to us-east-1.")
        @Nullable
        String region,

        @JsonPropertyDescription(
                "For s3 and cos: the server's URL, without the bucket. Default: that of AWS or Tencent Cloud in the region.")
        @Nullable
        String endpoint,

        @JsonPropertyDescription(
                "For s3 and cos: whether the bucket is named in the URL's path and not in its host, as most private servers want. Default false.")
        @Nullable
        Boolean pathStyle,

        @JsonPropertyDescription("For iceberg: the catalog that knows the tables. credentials and tls are for it.")
        @Nullable
        Catalog catalog,

        @JsonPropertyDescription(
                "For iceberg: the SyncConnection, of type s3, cos, hdfs or file, whose root holds the tables' files.")
        @Nullable
        String storage,

        @JsonPropertyDescription(
                "ReadOnly (default) or ReadWrite. A target needs ReadWrite, so swapping source and target by mistake destroys nothing.")
        @Nullable
        Access access,

        @JsonPropertyDescription("The Secret that holds the login.") @Nullable
        Credentials credentials,

        @JsonPropertyDescription("For kafka, with credentials: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.") @Nullable
        SaslMechanism saslMechanism,

        @JsonPropertyDescription(
                "How the connection is encrypted. Default: TLS, with the certificate and the host name verified.")
        @Nullable
        Tls tls,

        @JsonPropertyDescription(
                "The most connections that all runs together may hold. Runs queue for them. Default 16.")
        @Nullable
        Integer maxConnections,

        @JsonPropertyDescription(
                "The IANA zone in which a timestamp without a zone is read where an instant is needed. Default UTC.")
        @Nullable
        String timeZone,

        @JsonPropertyDescription(
                "What becomes of MySQL's 0000-00-00 where the target cannot hold it: Reject (default) or AsNull.")
        @Nullable
        ZeroDates zeroDates,

        @JsonPropertyDescription("Driver settings, from an allowlist for each type. Quote numbers and booleans.")
        @Nullable
        Map<String, String> properties,

        @JsonPropertyDescription(
                "The Secret that holds the key with which columns.mask hashes the values that are read here.")
        @Nullable
        MaskKey maskKey) {

    public enum Access {
        @JsonProperty("ReadOnly")
        READ_ONLY,
        @JsonProperty("ReadWrite")
        READ_WRITE
    }

    public enum SaslMechanism {
        @JsonProperty("PLAIN")
        PLAIN,
        @JsonProperty("SCRAM-SHA-256")
        SCRAM_SHA_256,
        @JsonProperty("SCRAM-SHA-512")
        SCRAM_SHA_512
    }

    public enum ZeroDates {
        @JsonProperty("Reject")
        REJECT,
        @JsonProperty("AsNull")
        AS_NULL
    }

    public int portOrDefault() {
        if (port != null) {
            return port;
        }
        if (holdsFiles()) {
            return type == ConnectionType.SFTP ? 22 : type == ConnectionType.HDFS ? 8020 : 21;
        }
        if (holdsDocuments()) {
            return type == ConnectionType.KAFKA ? 9092 : 9200;
        }
        return Databases.port(type);
    }

    public Access accessOrDefault() {
        return requireNonNullElse(access, Access.READ_ONLY);
    }

    public Tls.Mode tlsModeOrDefault() {
        return tls == null || tls.mode() == null ? Tls.Mode.VERIFY_FULL : tls.mode();
    }

    public int maxConnectionsOrDefault() {
        return requireNonNullElse(maxConnections, 16);
    }

    public ZoneId timeZoneOrDefault() {
        return ZoneId.of(requireNonNullElse(timeZone, "UTC"));
    }

    public ZeroDates zeroDatesOrDefault() {
        return requireNonNullElse(zeroDates, ZeroDates.REJECT);
    }

    public Map<String, String> propertiesOrDefault() {
        return requireNonNullElse(properties, Map.of());
    }

    /**
     * Returns the connection's default schema, as far as it is known without connecting. A PostgreSQL role may have a
     * different one.
     */
    public String presumedSchema() {
        if (holdsFiles()) {
            return TableName.FILES;
        }
        if (isLake()) {
            return Catalog.DEFAULT_NAMESPACE;
        }
        if (type != null && type.holdsDocuments()) {
            return type.word();
        }
        String chosen = propertiesOrDefault().get(type == ConnectionType.TRINO ? "schema" : "currentSchema");
        return chosen == null
                ? Databases.schema(type, requireNonNullElse(database, ""))
                : chosen.split(",", -1)[0].strip();
    }

    @JsonIgnore
    public boolean isLake() {
        return type == ConnectionType.ICEBERG;
    }

    public boolean holdsFiles() {
        return type != null && type.holdsFiles();
    }

    public boolean holdsDocuments() {
        return type != null && type.holdsDocuments();
    }

    /** Returns each key of {@code hostKey} as its type, a space, and its Base64 text. */
    public List<String> hostKeys() {
        return Pattern.compile("(?<!\\S)((?:ssh|ecdsa)-\\S+)\\s+(AAAA[A-Za-z0-9+/=]+)")
                .matcher(requireNonNullElse(hostKey, ""))
                .results()
                .map(key -> key.group(1) + " " + key.group(2))
                .toList();
    }
}
