// Package notebook shows a Jupyter notebook as a script of its cells' source,
// and carries a changed script back into the JSON. It never touches the disk,
// and never rewrites a byte of the JSON that the change does not concern.
//
// A notebook with a Markdown cell and a code cell becomes
//
//	# Jupyter notebook (python), as its cells' source. …
//
//	# %% [markdown]
//	Fits a *curve*.
//
//	# %%
//	def fit(rows):
//	    return rows
//
// The index, the outline and every line number are of that text. A line of
// source that looks like a marker is shown with one more #.
//
// Markers carry no number, so that a new cell changes no other line. Update
// therefore finds each cell's origin by its text: first the cells that are the
// same, wherever they have moved, and then the changed ones among those that lie
// between the same neighbours. A changed cell keeps its id, metadata and outputs,
// and only those strings of its source are rewritten whose lines differ.
package notebook
