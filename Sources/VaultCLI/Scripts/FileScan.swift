import VaultEnvironment
import VaultSystem
import VaultText

/// Feeds files to a `LeakFinder` a chunk at a time, so that their size costs no memory.
struct FileScan {
    private(set) var findings: [(path: String, leak: LeakFinder.Leak)] = []
    private(set) var fileCount = 0
    private(set) var unreadCount = 0
    let progress = ProgressLine("Scanning files:")
    private var finder: LeakFinder
    private var chunk = Bytes(repeating: 0, count: 128 << 10)
    private let context: Context

    /// A repository's own configuration can name a file monitor, which merely listing its files would run.
    private static var git: [String] { ["git", "-c", "core.fsmonitor=false"] }

    init(_ finder: LeakFinder, _ context: Context) { (self.finder, self.context) = (finder, context) }

    /// What the user names is read even if it is a link, a pipe or ignored by git.
    mutating func read(argument path: RawPath) throws {
        guard path.text != "-" else { return try read(.standardInput, as: "-") }
        guard try path.status(followingLinks: true).kind == .folder else { return try read(path.open(), as: path.text) }
        let isIgnored = !isRepository(path) && listing(["check-ignore", "-q", "."], in: path) != nil
        var pending = try Array(children(of: path, askingGit: !isIgnored).reversed())
        while let next = pending.popLast() {
            do {
                switch try next.status(followingLinks: false).kind {
                case .regular: try read(next.open(), as: next.text)
                case .folder: pending += try children(of: next, askingGit: isRepository(next)).reversed()
                default: break
                }
            } catch {
                // git still lists a file that was deleted.
                guard !error.isMissing else { continue }
                progress.finish()
                context.warn(error.description)
                unreadCount += 1
            }
        }
    }

    /// Reads the index and not the work tree, which may have changed since `git add`.
    mutating func readStaged(paths: [String]) throws {
        let blobs = try stagedBlobs(paths: paths)
        let requests = try File.inMemory(blobs.flatMap { $0.id + [10] })
        let (child, output) = try ChildProcess.piped(
            Self.git + ["cat-file", "--batch"], variables: context.variables, files: [0: requests])
        defer { child.stop() }
        for blob in blobs {
            let header = try line(from: output)?.split(separator: 32) ?? []
            let size = header.count == 3 ? Int(String(decoding: header[2], as: UTF8.self)) : nil
            if let size { try read(output, as: blob.path, size: size) }
            // The line end after a blob shows that all of it came.
            guard size != nil, try line(from: output) != nil else {
                throw Failure(
                    .failed, "git cannot read the staged \(blob.path)", hint: "`git fsck` checks the repository.")
            }
        }
    }

    private func stagedBlobs(paths: [String]) throws -> [(id: Bytes, path: String)] {
        let diff = [
            "diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--diff-filter=AMT",
        ]
        let result = try ChildProcess.run(
            Self.git + diff + ["--"] + paths, variables: context.variables, outputLimit: 1 << 30)
        guard result.succeeded else {
            throw Failure(.failed, "git cannot list what is staged here", hint: "--staged works inside a repository.")
        }
        // Each change is ":MODE MODE ID ID STATUS" and a path. Mode 160000 is a submodule, which has no blob.
        let items = result.output.split(separator: 0)
        return stride(from: 1, to: items.count, by: 2).compactMap { index in
            let columns = items[index - 1].split(separator: 32)
            guard columns.count == 5, !columns[1].elementsEqual("160000".utf8) else { return nil }
            return (Bytes(columns[3]), RawPath(items[index]).text)
        }
    }

    private func line(from file: File) throws -> Bytes? {
        var (line, byte) = (Bytes(), UInt8(0))
        while try withUnsafeMutableBytes(of: &byte, file.read) == 1 {
            if byte == 10 { return line }
            line.append(byte)
        }
        return nil
    }

    /// Without `size`, reads to the end.
    private mutating func read(_ file: File, as path: String, size: Int? = nil) throws(SystemError) {
        defer { findings += finder.finish().map { (path, $0) } }
        var left = size ?? .max
        while left > 0 {
            let count = try chunk.withUnsafeMutableBufferPointer { buffer throws(SystemError) in
                try file.read(
                    into: UnsafeMutableRawBufferPointer(rebasing: UnsafeMutableRawBufferPointer(buffer).prefix(left)))
            }
            guard count > 0 else { break }
            chunk[..<count].withUnsafeBytes { finder.read($0) }
            left -= count
        }
        fileCount += 1
        progress.update(fileCount)
    }

    private func isRepository(_ folder: RawPath) -> Bool { Path.exists(folder.appending(".git".utf8).text) }

    /// Every file below the folder that git does not ignore, or else the folder's own entries.
    private func children(of folder: RawPath, askingGit: Bool) throws(SystemError) -> [RawPath] {
        let command = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        guard askingGit, let listed = listing(command, in: folder) else {
            return try folder.names().filter { !$0.elementsEqual(".git".utf8) }.map(folder.appending)
        }
        // A file in conflict is listed once for each side.
        return Set(listed.split(separator: 0)).sorted { $0.lexicographicallyPrecedes($1) }.map(folder.appending)
    }

    /// Nil where git fails, as it does outside a repository.
    private func listing(_ command: [String], in folder: RawPath) -> Bytes? {
        // In a hook these point at one repository, and would override the folder.
        let items = context.variables.itemsWithoutKeys.filter { item in
            !["GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE="].contains { item.starts(with: $0.utf8) }
        }
        let result = try? ChildProcess.run(
            Self.git + command, variables: Variables(items: items), folder: folder.text, outputLimit: 1 << 30)
        return result?.succeeded == true ? result?.output : nil
    }
}
