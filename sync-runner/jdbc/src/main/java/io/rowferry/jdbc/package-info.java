/**
 * The connector for relational databases. All of them share the packages {@code source} and {@code load}, and each
 * dialect has a package of its own.
 */
package io.rowferry.jdbc;
