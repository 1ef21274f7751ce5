export { connect } from "../../components/board/board.js";
