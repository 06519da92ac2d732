/**
 * Works out what a run will do, from a task's spec and the columns of its source and target. It asks the stores
 * questions, and changes nothing.
 */
package io.rowferry.engine.plan;
