/** What Rowferry stores beside a target's files. docs/guides/files.md has the formats. */
package io.rowferry.files.manifest;
