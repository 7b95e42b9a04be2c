import TestSupport
import Testing

@Suite(.enabled(if: Project.runsInterop), .serialized) struct ConfinedStoreInteropTests {
    private let minio: MinIO
    private let box: Sandbox

    init() throws {
        (minio, box) = try (MinIO(isSecure: true), Sandbox.forConfinement())
        box.variables["CURL_CA_BUNDLE"] = minio.certificate
        try box.addSet("dev/media", at: minio.endpoint).succeed()
    }

    @Test func awsAndRcloneWorkUnchanged() throws {
        let script = """
            head -c 20000000 /dev/urandom >up; name='in/a b+c%2F é&=.bin'
            aws s3 cp --quiet up "s3://media/$name" --metadata 'note=two  spaces'
            aws s3 cp --quiet "s3://media/$name" s3://media/in/copy
            rclone copyto --s3-upload-cutoff 5M up r2:media/in/rclone
            rclone copyto "r2:media/$name" r2:media/in/small/moved
            rclone cat r2:media/in/copy | cmp - up
            aws s3 cp s3://media/in/rclone - | cmp - up
            rclone lsf -R --files-only r2:media/in | sort
            aws s3 rm --quiet --recursive s3://media/in/
            rclone lsf r2:media/in
            """
        let outcome = try box.confined(script, "--scope", "object-read-write", "--path", "in/").succeed()
        #expect(outcome.lines == ["a b+c%2F é&=.bin", "copy", "rclone", "small/moved"], "\(outcome.errors)")
    }

    @Test func anUploadHasItsChecksumOrItsHashAndTheUsersConfigHolds() throws {
        let program = """
            import boto3
            s3 = boto3.client("s3")
            def show(request, **_):
                print("checksum", any(name.lower().startswith("x-amz-checksum-") for name in request.headers))
                print("hash", request.headers["X-Amz-Content-SHA256"] != b"UNSIGNED-PAYLOAD")
            s3.meta.events.register("before-send", show)
            s3.put_object(Bucket="media", Key="a", Body=b"content")
            print("pieces", s3.meta.config.s3.get("multipart_chunksize") if s3.meta.config.s3 else None)
            """
        try box.write("try.py", program)
        func upload(_ options: String..., with: [String: String?] = [:]) throws -> [String] {
            let command = Sandbox.confining("python3 try.py", ["--scope", "object-read-write"] + options)
            return try box.run(command, with: with).succeed().lines
        }
        #expect(try upload() == ["checksum True", "hash False", "pieces None"])
        let sparing = "AWS_REQUEST_CHECKSUM_CALCULATION"
        #expect(
            try upload("--pass", sparing, with: [sparing: "when_required"])
                == ["checksum False", "hash True", "pieces None"])
        let own = "mkdir ~/.aws; printf '[default]\\ns3 =\\n  multipart_chunksize = 9MB\\n' >~/.aws/config; echo ~/.aws"
        let folder = try box.shell(own).succeed().lines[0]
        #expect(try upload("--read", folder) == ["checksum True", "hash True", "pieces 9MB"])
    }

    @Test func boto3IsHeldToTheBucketAndThePath() throws {
        try minio.request("PUT", "/other").succeed()
        for key in ["/other/in/a", "/media/out/a"] { try minio.request("PUT", key, ["--data", "private"]).succeed() }
        let program = """
            import boto3, botocore.exceptions
            s3 = boto3.client("s3")
            def attempt(call, **arguments):
                try:
                    call(**{"Bucket": "media"} | arguments)
                    print("allowed")
                except botocore.exceptions.ClientError as error:
                    print(error.response["Error"]["Message"])
            def delete(*keys):
                attempt(s3.delete_objects, Delete={"Objects": [{"Key": key} for key in keys]})
            attempt(s3.put_object, Key="in/<&>", Body=b"")
            attempt(s3.list_objects_v2, Prefix="in/")
            delete("in/<&>", "in/none")
            delete("in/a", "out/a")
            attempt(s3.list_objects_v2)
            attempt(s3.get_object, Key="out/a")
            attempt(s3.get_object, Key="in/../out/a")
            attempt(s3.get_object, Bucket="other", Key="in/a")
            attempt(s3.copy_object, Key="in/b", CopySource="media/out/a")
            attempt(s3.copy_object, Key="in/b", CopySource="other/in/a")
            attempt(s3.put_object, Key="in/b", ACL="public-read")
            attempt(s3.put_bucket_policy, Policy="{}")
            attempt(s3.delete_bucket)
            """
        try box.write("try.py", program)
        let lines = try box.confined("python3 try.py", "--scope", "object-read-write", "--path", "in/").succeed().lines
        let expected =
            [
                "allowed", "allowed", "allowed", "--path out/", "leave out --path", "--path out/", "stand for",
                "bucket 'media'",
            ]
            + ["--path out/", "bucket 'media'"] + Array(repeating: "--scope admin-read-write", count: 3)
        #expect(lines.count == expected.count && zip(lines, expected).allSatisfy { $0.contains($1) }, "\(lines)")
        #expect(try minio.request("GET", "/media/out/a").text == "private")
    }

    @Test func aCertificateThatIsNotTrustedStopsTheRequest() throws {
        let script =
            "curl -sS --aws-sigv4 aws:amz:auto:s3 -u $AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY $R2_ENDPOINT/media"
        #expect(try box.confined(script).text.contains("ListBucketResult"))
        #expect(try box.confined(script, with: ["CURL_CA_BUNDLE": nil]).errors.contains("certificate"))
    }
}
