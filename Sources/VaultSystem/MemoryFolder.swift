import CShim
import Glibc

/// A private folder on a file system in memory. It goes when this process does, however that ends.
package final class MemoryFolder {
    package let path: String
    private let janitor: ChildProcess
    private var lifeline: File?

    /// In the first of `parents` that lies in memory and can be written. Nil where there is none.
    package init?(inOneOf parents: [String], variables: Variables) {
        let made = parents.lazy.filter { shim_is_in_memory($0) != 0 }.compactMap { parent -> String? in
            var template = Array(Path.join(parent, "vault-edit-XXXXXX").utf8CString)
            return template.withUnsafeMutableBufferPointer {
                $0.baseAddress.flatMap(mkdtemp).map { String(cString: $0) }
            }
        }.first { _ in true }
        guard let made else { return nil }
        // No handler of ours would run after SIGKILL, but the pipe closes all the same.
        let script = #"trap '' HUP INT QUIT TERM; read -r _; command -p rm -rf -- "$0""#
        guard let pipe = try? File.pipe(),
            let janitor = try? ChildProcess(
                ["/bin/sh", "-c", script, made], variables: variables, files: [0: pipe.reader])
        else {
            rmdir(made)
            return nil
        }
        (path, self.janitor, lifeline) = (made, janitor, pipe.writer)
    }

    deinit {
        lifeline = nil
        _ = try? janitor.wait()
    }
}
