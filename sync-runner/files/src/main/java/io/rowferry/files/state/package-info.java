/** Stored state that grows with the years, in files of which a commit rewrites only a few. Lakes use it too. */
package io.rowferry.files.state;
