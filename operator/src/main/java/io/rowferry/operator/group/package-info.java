/** Finds the SyncResourceGroup that a task uses, validates it, and writes its status. It writes nothing else. */
package io.rowferry.operator.group;
