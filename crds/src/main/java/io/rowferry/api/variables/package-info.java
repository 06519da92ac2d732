/** Resolves {@code ${...}} everywhere. A value is substituted once, and is never itself read as a template. */
package io.rowferry.api.variables;
