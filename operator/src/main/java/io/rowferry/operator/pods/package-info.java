/** Builds the Jobs and pods for runs and for planning, and reads their outcome. It calls no API. */
package io.rowferry.operator.pods;
