import VaultLibc

extension CurrentProcess {
    /// Makes `path` the working folder, for this process and its children.
    package static func enter(_ path: String) throws(SystemError) {
        try systemCall("enter", path) { chdir(path) }
        setenv("PWD", try Path.workingFolder(), 1)
    }
}
