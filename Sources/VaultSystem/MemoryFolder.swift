import CShim
import Glibc

/// A private folder on a file system in memory. It goes when this process does, however that ends.
package final class MemoryFolder {
    package let path: String
    private let janitor: ChildProcess
    private var lifeline: File?

    /// In the first of `parents` that lies in memory and can be written. Nil where there is none.
    package init?(inOneOf parents: [String], variables: Variables) {
        guard let parent = parents.first(where: Self.canLie(in:)),
            let made = try? Path.makeUniqueFolder(startingWith: "vault-edit-", in: parent)
        else { return nil }
        // No handler of ours would run after SIGKILL, but the pipe closes all the same.
        let script = #"trap '' HUP INT QUIT TERM; read -r _; command -p rm -rf -- "$0""#
        guard let pipe = try? File.pipe(),
            let janitor = try? ChildProcess(
                ["/bin/sh", "-c", script, made], variables: variables, files: [0: pipe.reader])
        else {
            rmdir(made)
            return nil
        }
        path = made
        self.janitor = janitor
        lifeline = pipe.writer
    }

    /// The owner of `parent` could put another folder in the place of ours, so it must be this user or root.
    static func canLie(in parent: String) -> Bool {
        guard Path.isAbsolute(parent), let owner = FileStatus(path: parent)?.owner else { return false }
        let isOurs = owner == CurrentProcess.user || owner == CurrentProcess.root
        return isOurs && shim_is_in_memory(parent) != 0 && access(parent, W_OK | X_OK) == 0
    }

    deinit {
        lifeline = nil
        _ = try? janitor.wait()
    }
}
