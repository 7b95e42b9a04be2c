import VaultSystem
import VaultText

/// Objects from one `git cat-file`, in the order in which they were asked for.
final class GitObjects {
    let output: File
    private let child: ChildProcess

    init(_ ids: [String], variables: Variables, folder: String? = nil) throws {
        let requests = try File.secretInput(ids.flatMap { Bytes($0.utf8) + [.lineFeed] })
        (child, output) = try ChildProcess.piped(
            Git.command + ["cat-file", "--batch"], variables: variables, files: [0: requests], folder: folder)
        output.enlargePipe()
    }

    deinit { child.stop() }

    /// Nil for an object that git cannot give.
    func next() throws -> Bytes? {
        guard let size = try nextSize() else { return nil }
        var bytes = Bytes(repeating: 0, count: size)
        return try bytes.withUnsafeMutableBytes(output.fill) == size && finishObject() ? bytes : nil
    }

    /// Begins the next object, whose bytes then lie in `output`.
    func nextSize() throws -> Int? {
        let header = try line()?.split(separator: .space) ?? []
        return header.count == 3 ? Int(String(decoding: header[2], as: UTF8.self)) : nil
    }

    /// The line end after an object shows that all of it came.
    func finishObject() throws -> Bool { try line() != nil }

    private func line() throws -> Bytes? {
        var line = Bytes()
        var byte = UInt8.nul
        while try withUnsafeMutableBytes(of: &byte, output.read) == 1 {
            if byte == .lineFeed { return line }
            line.append(byte)
        }
        return nil
    }
}
