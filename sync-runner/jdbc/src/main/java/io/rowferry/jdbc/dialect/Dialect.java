package io.rowferry.jdbc.dialect;

/** One kind of database, as the parts that differ between kinds. */
public record Dialect(
        Syntax syntax,
        ConnectionFactory connectionFactory,
        DatabaseCatalog catalog,
        ReadDialect reading,
        TransactionDialect transactions,
        DdlDialect definitions,
        WriteDialect writing) {}
