/** Serves the probes and {@code /metrics}. It only reads. */
package io.rowferry.operator.metrics;
