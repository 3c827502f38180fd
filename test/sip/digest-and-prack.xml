<?xml version="1.0" encoding="ISO-8859-1" ?>
<scenario name="Checks the digest, rings reliably, and answers with no body">
  <recv request="INVITE"/>
  <send><![CDATA[
    SIP/2.0 401 Unauthorized
    [last_Via:]
    [last_From:]
    [last_To:];tag=challenge
    [last_Call-ID:]
    [last_CSeq:]
    WWW-Authenticate: Digest realm="sipp", nonce="4711", qop="auth"
    Content-Length: 0
  ]]></send>
  <recv request="ACK"/>
  <recv request="INVITE">
    <action>
      <verifyauth assign_to="verified" username="ci" password="s3cret"/>
      <ereg regexp=".*" search_in="hdr" header="Via:" assign_to="via"/>
    </action>
  </recv>
  <send condexec="verified" retrans="500"><![CDATA[
    SIP/2.0 183 Session Progress
    [last_Via:]
    [last_From:]
    [last_To:];tag=sipp
    [last_Call-ID:]
    [last_CSeq:]
    Contact: <sip:[local_ip]:[local_port];transport=[transport]>
    Require: 100rel
    RSeq: 41
    Content-Type: application/sdp
    Content-Length: [len]

    v=0
    s=early
  ]]></send>
  <recv request="PRACK">
    <action><ereg regexp="RAck: 41 2 INVITE" search_in="msg" check_it="true" assign_to="rack"/></action>
  </recv>
  <send><![CDATA[
    SIP/2.0 200 OK
    [last_Via:]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0
  ]]></send>
  <send><![CDATA[
    SIP/2.0 200 OK
    Via:[$via]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    CSeq: 2 INVITE
    Contact: <sip:[local_ip]:[local_port];transport=[transport]>
    Content-Length: 0
  ]]></send>
  <recv request="ACK"/>
  <recv request="BYE"/>
  <send><![CDATA[
    SIP/2.0 200 OK
    [last_Via:]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0
  ]]></send>
  <Reference variables="rack"/>
</scenario>
