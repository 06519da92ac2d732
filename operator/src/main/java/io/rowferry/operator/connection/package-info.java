/** Says whether a SyncConnection is valid, how its logins went and who uses it. It never connects, and reads no Secret. */
package io.rowferry.operator.connection;
