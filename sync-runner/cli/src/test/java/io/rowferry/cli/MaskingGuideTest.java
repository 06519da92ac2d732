package io.rowferry.cli;

import static io.rowferry.testkit.contract.MasksContract.LOVELACE;
import static io.rowferry.testkit.contract.MasksContract.MASK_KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.cli.running.Shutdown;
import io.rowferry.testkit.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The batch of the guide to masking, run through the command line into a SQLite file. */
class MaskingGuideTest {
    @TempDir
    Path folder;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private String batch;

    @BeforeEach
    void prepare() throws IOException {
        batch = Files.readString(Path.of("../../docs/guides/masking.md")).split("```(yaml)?\n", -1)[1];
        sql(
                "production.db",
                "CREATE TABLE customers (id integer PRIMARY KEY, email text, last_name text, phone text)",
                "CREATE TABLE orders (id integer PRIMARY KEY, contact_email text, notes text)",
                "INSERT INTO customers VALUES (1, 'Lovelace', 'Lovelace', '555')",
                "INSERT INTO orders VALUES (7, 'Lovelace', 'rings twice')");
    }

    private List<String> sql(String file, String... statements) {
        return Sql.script("jdbc:sqlite:" + folder.resolve(file), statements);
    }

    private int rowferry(String command, String source, String task) throws IOException {
        Path manifest = Files.writeString(
                folder.resolve("all.yaml"), """
                apiVersion: v1
                kind: Secret
                metadata: {name: production-mask}
                stringData: {mask-key: %s}
                ---
                apiVersion: rowferry.io/v1alpha1
                kind: SyncConnection
                metadata: {name: production}
                spec: {%s, maskKey: {secretName: production-mask}}
                ---
                apiVersion: rowferry.io/v1alpha1
                kind: SyncConnection
                metadata: {name: staging}
                spec: {type: sqlite, access: ReadWrite, database: %s}
                ---
                %s""".formatted(MASK_KEY, source, folder.resolve("staging.db"), task));
        return Main.execute(
                new PrintStream(out, true, UTF_8), new Shutdown(), new String[] {command, "-f", manifest.toString()});
    }

    private String database() {
        return "type: sqlite, database: " + folder.resolve("production.db");
    }

    @Test
    void theCopyIsMaskedAndItsTablesStillJoin() throws IOException {
        assertThat(rowferry("run", database(), batch)).as(out.toString(UTF_8)).isZero();
        assertThat(rowferry("verify", database(), batch))
                .as(out.toString(UTF_8))
                .isZero();
        assertThat(
                        sql(
                                "staging.db",
                                "SELECT email, last_name, phone IS NULL, notes FROM customers JOIN orders ON email = contact_email"))
                .containsExactly(LOVELACE + "@example.invalid|" + LOVELACE + "|1|removed");
    }

    @Test
    void aMisspeltRuleStopsEveryTable() throws IOException {
        assertThat(rowferry("run", database(), batch.replace("last_name", "lats_name")))
                .isNotZero();
        assertThat(sql("staging.db", "SELECT name FROM sqlite_master")).isEmpty();
    }

    @Test
    void aFilesNumbersAreHashedAsTextInEveryRun() throws IOException {
        Path files = Files.createDirectory(folder.resolve("files"));
        Files.writeString(files.resolve("people.csv"), "id,email,Last Name,phone,notes\n1,Lovelace,12345,555,7\n");
        String task = batch.replace(
                        "select: {include: [\"*\"]}",
                        "mappings: [{name: people, source: {path: people.csv}, target: {table: people}}]")
                .replaceAll("  (schedule|grouping): .*\n", "");
        assertThat(rowferry("run", "type: file, root: " + files, task))
                .as(out.toString(UTF_8))
                .isZero();
        List<String> first = sql("staging.db", "SELECT * FROM people");
        assertThat(first)
                .singleElement()
                .asString()
                .matches("1\\|" + LOVELACE + "@example.invalid\\|[a-z2-7]{16}\\|null\\|removed");
        assertThat(rowferry("run", "type: file, root: " + files, task))
                .as(out.toString(UTF_8))
                .isZero();
        assertThat(sql("staging.db", "SELECT * FROM people")).isEqualTo(first);
    }
}
