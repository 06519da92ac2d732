/** Decides which runs may start without exceeding a limit. It is pure, and knows nothing of Kubernetes. */
package io.rowferry.operator.admission;
