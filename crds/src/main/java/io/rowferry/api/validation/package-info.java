/**
 * Finds what is wrong with a spec, as far as that can be known without connecting. It runs after a mapping has been
 * merged with its batch.
 */
package io.rowferry.api.validation;
