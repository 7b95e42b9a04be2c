import VaultLibc
import VaultText

/// A socket in a private folder, for one child to connect to. The folder goes as soon as it can.
package final class Rendezvous {
    private let folder: String
    private var listener: LocalSocket?
    private var isRemoved = false

    package var socketPath: String { Path.join(folder, "socket") }

    /// In the first of the usual folders that leaves the child a short enough address. With `script`, that folder must
    /// also let programs run.
    package init(variables: Variables, script: String? = nil) throws(SystemError) {
        folder = try Self.makeFolder(variables: variables, script: script)
        listener = try LocalSocket.listening(at: socketPath)
    }

    deinit { if !isRemoved { Self.remove(folder) } }

    /// Where the script lies, if one was given.
    package var scriptPath: String { Path.join(folder, Self.scriptName) }

    /// The child's connection, whose reads wait. Nil if `lifeline`, a pipe that the child holds open, ends first.
    package func accept(while lifeline: File) throws(SystemError) -> File? {
        while let waiting = listener, try File.readable([waiting.file, lifeline], withinMilliseconds: nil)[0] {
            guard let peer = waiting.accept()?.file else { continue }
            try systemCall("use", socketPath) { fcntl(peer.descriptor, F_SETFL, 0) }
            listener = nil
            // The child may now wait for a person, who may interrupt us. A script keeps the folder in place.
            unlink(socketPath)
            isRemoved = rmdir(folder) == 0
            return peer
        }
        return nil
    }

    private static let scriptName = "script"

    private static func makeFolder(variables: Variables, script: String?) throws(SystemError) -> String {
        let longestParent = 70
        for case let parent? in [variables["XDG_RUNTIME_DIR"], variables["TMPDIR"]]
        where Path.isAbsolute(parent) && parent.utf8.count <= longestParent {
            if let folder = try? makeFolder(in: parent, script: script) { return folder }
        }
        return try makeFolder(in: "/tmp", script: script)
    }

    private static func makeFolder(in parent: String, script: String?) throws(SystemError) -> String {
        let folder = try Path.makeUniqueFolder(startingWith: "vault-", in: parent)
        guard let script else { return folder }
        let path = Path.join(folder, scriptName)
        do {
            try File.open(path, flags: O_WRONLY | O_CREAT | O_EXCL, action: "create").write(Bytes(script.utf8))
            try systemCall("create", path) { chmod(path, 0o700) }
            try systemCall("run a program in", parent) { access(path, X_OK) }
        } catch {
            remove(folder)
            throw error
        }
        return folder
    }

    private static func remove(_ folder: String) {
        for name in ["socket", scriptName] { unlink(Path.join(folder, name)) }
        rmdir(folder)
    }
}
