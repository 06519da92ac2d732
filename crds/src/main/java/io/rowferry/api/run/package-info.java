/**
 * The documents that pass between the operator and a pod. Every run loads these classes, so they depend only on
 * Jackson.
 */
package io.rowferry.api.run;
