package safefile

// GiveToFolderOwner has nothing to do here: a file takes its folder's access rights.
func GiveToFolderOwner(string) {}
