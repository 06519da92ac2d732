package io.rowferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowferry.cli.running.Shutdown;
import io.rowferry.testkit.Database;
import io.rowferry.testkit.Engine;
import io.rowferry.testkit.WithDatabases;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the manual's recipes as they are printed, with the test's servers in place of their connections. */
class RecipesIT extends WithDatabases {
    private static final String HEAD = "---\napiVersion: rowferry.io/v1alpha1\nkind: ";

    private static String batchNamed(String name) throws IOException {
        String page = Files.readString(Path.of("../../docs/guides/recipes.md"));
        int start = page.indexOf("BatchSyncTask\nmetadata: {name: " + name + "}");
        return HEAD + page.substring(start, page.indexOf("```", start));
    }

    private static String connection(String name, Database database) {
        return HEAD + "SyncConnection\nmetadata: {name: " + name + "}\nspec: "
                + database.spec
                        .deepCopy()
                        .set("credentials", database.spec.objectNode().put("secretName", "login")) + "\n";
    }

    private void run(String manifests) throws IOException {
        Path file = Files.writeString(
                folder.resolve("recipe.yaml"),
                manifests + "---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {username: '"
                        + Database.USER + "', password: '" + Database.PASSWORD + "'}\n");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.execute(new PrintStream(out, true, UTF_8), new Shutdown(), new String[] {
            "run", "-o", "json", "-f", file.toString()
        });
        assertThat(status).as(out.toString(UTF_8)).isZero();
    }

    @Test
    void afterTheMoveToPostgresqlTheApplicationCanInsertItsNextRows() throws IOException {
        Database from = database(
                Engine.MYSQL,
                "CREATE TABLE customers (id int AUTO_INCREMENT PRIMARY KEY, email varchar(80) NOT NULL UNIQUE)",
                "CREATE TABLE orders (id int AUTO_INCREMENT PRIMARY KEY, customer int NOT NULL, state varchar(9) NOT NULL DEFAULT 'new', FOREIGN KEY (customer) REFERENCES customers (id))",
                "INSERT INTO customers VALUES (1, 'a@example.com'), (2, 'b@example.com')",
                "INSERT INTO orders VALUES (1, 1, 'paid'), (2, 2, 'paid')");
        Database to = database(Engine.POSTGRESQL);
        String manifests = connection("legacy", from)
                + connection("warehouse", to)
                + batchNamed("move").replace("schema: app", "schema: " + to.schema);
        run(manifests);
        from.run(
                "DELETE FROM orders WHERE id = 1",
                "DELETE FROM customers WHERE id = 1",
                "INSERT INTO orders VALUES (3, 2, 'sent')");
        run(manifests);

        to.run("INSERT INTO orders (customer) VALUES (2)");
        assertThat(to.rows("SELECT * FROM orders ORDER BY id")).containsExactly("2|2|paid", "3|2|sent", "4|2|new");
        assertThatThrownBy(() -> to.run("INSERT INTO orders (customer) VALUES (1)"))
                .hasMessageContaining("foreign key");
        assertThatThrownBy(() -> to.run("INSERT INTO customers (email) VALUES ('b@example.com')"))
                .hasMessageContaining("unique");
    }
}
