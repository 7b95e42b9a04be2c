import VaultCore
import VaultText

/// The entries that some files hold: all of them, each valid and with a name of its own, or an error.
package struct Import: Sendable {
    package struct Options: Sendable {
        /// Nil finds the format from the content.
        package var format: ImportFormat?
        /// Goes before each name.
        package var prefix = ""
        /// Replaces the name of a lone entry.
        package var name: String?
        package var columns: [ColumnChoice] = []
        package var dialect: DotEnv.Dialect?
        /// The shell's `NAME=value` items, for a `${NAME}` that a `.env` file does not set.
        package var inherited: [Bytes] = []
        /// Turns YAML into a JSON list of its documents, with each value on its line. The parser lives in a module
        /// that programs using the library must not need.
        package var yamlAsJSON: (@Sendable (Bytes) throws -> Bytes)?

        package init() {}
    }

    /// In the order of the files.
    package let entries: [NamedContent]
    package let warnings: [String]
    /// Each once.
    package let formats: [ImportFormat]

    /// Reads one file.
    package init(
        _ bytes: Bytes, format: ImportFormat? = nil, prefix: String = "", name: String? = nil
    ) throws(ImportError) {
        var options = Options()
        options.format = format
        options.prefix = prefix
        options.name = name
        var importer = Importer(options)
        try importer.read(bytes, from: nil)
        self = try importer.finish()
    }

    init(entries: [NamedContent], warnings: [String], formats: [ImportFormat]) {
        self.entries = entries
        self.warnings = warnings
        self.formats = formats
    }
}
