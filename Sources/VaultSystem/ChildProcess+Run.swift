import VaultLibc
import VaultText

extension ChildProcess {
    /// Runs `command` to its end, with `input` as its standard input.
    package static func run(
        _ command: [String], variables: Variables, input: Bytes = [], files: [Int32: File] = [:],
        folder: String? = nil, outputLimit: Int
    ) throws(SystemError) -> Result {
        var files = files
        files[STDIN_FILENO] = try File.secretInput(input)
        let errors = try Capture(of: STDERR_FILENO, in: &files, keeping: 4096)
        let output = try Capture(of: STDOUT_FILENO, in: &files, keeping: outputLimit)
        let child = try ChildProcess(command, variables: variables, files: files, folder: folder)
        // Our copies of the writing ends would keep the pipes from ending.
        files.removeAll()
        do throws(SystemError) {
            while !output.hasEnded {
                try Capture.readMore(of: [output, errors], withinMilliseconds: nil)
                if output.hasOverflowed { throw .overLimit(reading: child.name) }
            }
        } catch {
            child.stop()
            throw SystemError("read the output of", child.name, code: error.code)
        }
        return Result(ending: try child.wait(reading: errors), output: output.bytes, errors: errors.bytes)
    }

    /// A daemon that the child started may keep its standard error open, so we do not wait for that pipe to close.
    private func wait(reading errors: Capture) throws(SystemError) -> Ending {
        while !errors.hasEnded {
            let ending = try ending()
            try Capture.readMore(of: [errors], withinMilliseconds: ending == nil ? 10 : 0)
            if let ending { return ending }
        }
        return try wait()
    }
}

/// The start of what a child writes to one descriptor.
private final class Capture {
    private let reader: File
    private let limit: Int
    private let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
    private(set) var bytes = Bytes()
    private(set) var hasEnded = false
    private(set) var hasOverflowed = false

    init(of descriptor: Int32, in files: inout [Int32: File], keeping limit: Int) throws(SystemError) {
        let pipe = try File.pipe()
        files[descriptor] = pipe.writer
        reader = pipe.reader
        self.limit = limit
    }

    deinit { chunk.deallocate() }

    static func readMore(of captures: [Capture], withinMilliseconds limit: Int?) throws(SystemError) {
        let open = captures.filter { !$0.hasEnded }
        let ready = try File.readable(open.map(\.reader), withinMilliseconds: limit)
        for index in open.indices where ready[index] { try open[index].readChunk() }
    }

    private func readChunk() throws(SystemError) {
        let count = try reader.read(into: chunk)
        let kept = min(count, limit - bytes.count)
        bytes.append(contentsOf: UnsafeRawBufferPointer(rebasing: chunk[..<kept]))
        hasEnded = count == 0
        if kept < count { hasOverflowed = true }
    }
}
