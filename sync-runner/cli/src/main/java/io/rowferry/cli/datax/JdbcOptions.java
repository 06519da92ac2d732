package io.rowferry.cli.datax;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowferry.api.run.Json;
import io.rowferry.api.spec.Tls;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver's settings at the end of a JDBC URL. No message shows a value, since it may be a password. */
final class JdbcOptions {
    private final JobContext job;
    private final String plugin;
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code ampersands} says whether the settings are separated by those, and not by semicolons. */
    JdbcOptions(JobContext job, String plugin, String text, boolean ampersands) {
        this.job = job;
        this.plugin = plugin;
        Pattern.compile(ampersands ? "(?:^|&)([\\w.]+)=([^&]*)" : "(?:^|;) *([\\w.]+)=(\\{[^}]*}|[^;]*)")
                .matcher(text)
                .results()
                .forEach(option -> options.put(option.group(1), option.group(2)));
    }

    /** Returns a setting that the caller translates, so that {@link #translate} does not report it. */
    @Nullable
    String take(String name) {
        return options.remove(name);
    }

    /** Puts the remaining settings into the connection, and reports those that have no place there. */
    void translate(ObjectNode spec) {
        String type = spec.path("type").asText();
        spec.putObject("tls").set("mode", Json.MAPPER.valueToTree(tls()));
        String zoneOption = options.getOrDefault("connectionTimeZone", "SERVER").matches("(?i)LOCAL|SERVER")
                ? "serverTimezone"
                : "connectionTimeZone";
        String zone = requireNonNullElse(options.remove(zoneOption), "UTC").replaceAll("(?i)%2F", "/");
        if (!zone.equals("UTC")) {
            spec.put("timeZone", zone(zone));
        }
        String schema = options.remove("currentSchema");
        if (schema != null) {
            spec.putObject("properties").put(type.equals("hana") ? "currentschema" : "currentSchema", schema);
        }
        if (type.matches("mysql|tidb|oceanbase")
                && options.getOrDefault("zeroDateTimeBehavior", "").matches("(?i)convert_?to_?null")) {
            options.remove("zeroDateTimeBehavior");
            spec.put("zeroDates", "AsNull");
        }
        for (String option : options.keySet()) {
            if (option.matches(
                    "(?i)sessionVariables|options|searchpath|instance(Name)?|schema|tmode|sessionProperties")) {
                job.obstacle("The jdbcUrl of " + plugin + " sets " + option
                        + ", which may change the data and has no translation. If it does not matter, remove it.");
            } else {
                job.note("The jdbcUrl's " + option + " is left out: Rowferry sets the driver up itself.");
            }
        }
    }

    /** GMT+8 is no IANA name. The IANA name of that zone is Etc/GMT-8, with the opposite sign. */
    static String zone(String written) {
        Matcher offset =
                Pattern.compile("(?:GMT|UTC)?(\\+|%2[Bb]|-)0?(\\d+)(?::00)?").matcher(written);
        return offset.matches() ? "Etc/GMT" + (offset.group(1).equals("-") ? "+" : "-") + offset.group(2) : written;
    }

    private Tls.Mode tls() {
        String stated = Stream.of(
                        "sslmode", "useSSL", "ssl", "encrypt", "verifyServerCertificate", "trustServerCertificate")
                .map(name -> name + "=" + options.remove(name))
                .filter(option -> !option.endsWith("=null"))
                .collect(joining(" "))
                .toLowerCase(Locale.ROOT);
        if (stated.matches("sslmode=disable.*|(usessl|ssl|encrypt)=false.*")) {
            return Tls.Mode.DISABLE;
        }
        if (stated.matches("sslmode=verify.ca.*|.*verifyservercertificate=true.*")) {
            return Tls.Mode.VERIFY_CA;
        }
        if (stated.matches("sslmode=(require|prefer).*|usessl=true.*|encrypt=true.*trustservercertificate=true")) {
            return Tls.Mode.REQUIRE;
        }
        if (stated.matches("sslmode=verify.*|(ssl|encrypt)=true.*")) {
            return Tls.Mode.VERIFY_FULL;
        }
        if (job.options().tls() == Tls.Mode.VERIFY_FULL) {
            job.note(
                    "A jdbcUrl says nothing of TLS, so DataX connected without it, or without checking the certificate. Its connection has Rowferry's default, tls.mode: VerifyFull. For a server without TLS, set tls.mode: Disable, or import with --tls Disable.");
        }
        return job.options().tls();
    }
}
