package io.rowferry.cli.datax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowferry.api.run.Json;
import io.rowferry.cli.command.PlanCommand;
import io.rowferry.cli.command.RunCommand;
import io.rowferry.cli.running.Shutdown;
import io.rowferry.testkit.Database;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** A folder of DataX jobs, and what importing it gives. */
public final class DataxJobs {
    static final String READER = end("postgresqlreader", "jdbc:postgresql://db/shop", "table: ['t']", "");
    static final String WRITER = end("postgresqlwriter", "jdbc:postgresql://dw/dw", "table: ['t']", "");

    /** The manifests, the messages and the exit status. */
    public record Result(String yaml, String messages, int status) {
        public List<JsonNode> ofKind(String kind) {
            List<JsonNode> documents = new ArrayList<>();
            new org.yaml.snakeyaml.Yaml()
                    .loadAll(yaml)
                    .forEach(document -> documents.add(Json.MAPPER.valueToTree(document)));
            return documents.stream()
                    .filter(document -> document.path("kind").asText().equals(kind))
                    .toList();
        }

        JsonNode connection(int index) {
            assertThat(status).as(messages).isZero();
            return ofKind("SyncConnection").get(index).path("spec");
        }

        public JsonNode task() {
            assertThat(status).as(messages).isZero();
            assertThat(ofKind("SyncTask")).hasSize(1);
            return ofKind("SyncTask").get(0).path("spec");
        }
    }

    private final Path folder;

    public DataxJobs(Path folder) {
        this.folder = folder;
    }

    /** A reader or a writer. {@code connection} and {@code more} are the insides of JSON objects. */
    public static String end(String plugin, String url, String connection, String more) {
        return "{name: '%s', parameter: {username: 'etl', password: 'hunter$2x', connection: [{jdbcUrl: %s, %s}], %s}}"
                .formatted(plugin, plugin.endsWith("reader") ? "['" + url + "']" : "'" + url + "'", connection, more);
    }

    /** Asserts that an object has these fields, which are the inside of a YAML map. */
    static void has(JsonNode actual, String fields) {
        JsonNode expected = Json.MAPPER.valueToTree(new org.yaml.snakeyaml.Yaml().load("{" + fields + "}"));
        expected.properties()
                .forEach(field ->
                        assertThat(actual.path(field.getKey())).as("%s", actual).isEqualTo(field.getValue()));
    }

    public DataxJobs add(String name, String reader, String writer, String setting) {
        return file(
                name, "{job: {setting: {%s}, content: [{reader: %s, writer: %s}]}}".formatted(setting, reader, writer));
    }

    public DataxJobs file(String name, String text) {
        try {
            Files.writeString(Files.createDirectories(folder).resolve(name + ".json"), text);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Result imported(String... options) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = new CommandLine(
                        new ImportCommand(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8)))
                .execute(Stream.concat(Stream.of("datax", folder.toString()), Stream.of(options))
                        .toArray(String[]::new));
        Result result = new Result(out.toString(UTF_8), err.toString(UTF_8), status);
        assertThat(result.yaml() + result.messages()).doesNotContain("hunter");
        return result;
    }

    /** Imports the jobs, gives their connections the test servers' login, and plans and runs the tasks. */
    void planAndRun(String... options) throws IOException {
        Result result = imported(
                Stream.concat(Stream.of("--tls", "Disable"), Stream.of(options)).toArray(String[]::new));
        assertThat(result.status()).as(result.messages()).isZero();
        String secrets = result.ofKind("SyncConnection").stream()
                .filter(connection -> connection.path("spec").has("credentials"))
                .map(connection ->
                        "---\n{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {username: '%s', password: '%s'}}\n"
                                .formatted(
                                        connection
                                                .at("/spec/credentials/secretName")
                                                .asText(),
                                        Database.USER,
                                        Database.PASSWORD))
                .collect(joining());
        String file = Files.writeString(
                        folder.resolveSibling("all.yaml"),
                        result.yaml().replace("type: mysql\n", "type: mysql\n  zeroDates: AsNull\n") + secrets)
                .toString();
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(said, true, UTF_8);
        for (Object command : List.of(new PlanCommand(out), new RunCommand(out, new Shutdown()))) {
            int status = new CommandLine(command).execute("-f", file);
            assertThat(status).as(said.toString(UTF_8)).isZero();
        }
    }
}
